"""The ``course`` command. Each subcommand is a thin call of a standard tool."""

from pathlib import Path

import click


def find_course() -> Path:
    """Return the folder of the course: the current one, or one above it."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "_toc.yml").is_file() and (folder / "notebooks").is_dir():
            return folder
    raise click.ClickException(
        f"{Path.cwd()} is not inside the course. Change to the folder that holds _toc.yml."
    )


@click.group()
def main() -> None:
    """Evolving Networks: a course on how networks grow."""


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def lab(options: tuple[str, ...]) -> None:
    """Open the course in JupyterLab. Any OPTIONS go to `jupyter lab`."""
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance([f"--ServerApp.root_dir={find_course()}", *options])


@main.command()
def data() -> None:
    """Download the case studies' data, about 15 MB."""
    from lecture_utils.data import download

    failures = []
    for name in download.FILES:
        try:
            download.fetch(name)
        except download.DataUnavailable as error:
            failures.append(str(error))
    if failures:
        raise click.ClickException("\n".join(failures))
    click.echo(f"All data are in {download.cache_folder()}.")


@main.command()
@click.option("--offline", is_flag=True, help="Do not try to download missing data.")
def book(offline: bool) -> None:
    """Build the web book, and say how to open it."""
    from jupyter_book.cli.main import build

    from lecture_utils.classroom.case_studies import try_to_download

    if not offline:
        try_to_download(find_course())
    # --all, so that a warning stops every build and not just the first. Executions stay cached.
    try:
        build([str(find_course()), "--warningiserror", "--all"], standalone_mode=False)
    except RuntimeError as error:
        raise click.ClickException("the book was not built. The cause is above.") from error


@main.command()
def exercises() -> None:
    """Generate exercises/ from solutions/. Never overwrites a notebook that holds work."""
    from lecture_utils.classroom.exercises import write_exercises

    course = find_course()
    try:
        worked_in = write_exercises(course)
    except ValueError as error:
        raise click.ClickException(str(error)) from error
    if worked_in:
        names = "".join(f"\n  {path.relative_to(course)}" for path in worked_in)
        raise click.ClickException(
            f"Someone has worked in these notebooks, so they were left as they are:{names}\n"
            "For a fresh copy of one, rename it and run this again. All others are up to date."
        )
    click.echo("exercises/ is up to date.")
