"""The ``course`` command. Each subcommand is a thin call of a standard tool."""

import sys
from pathlib import Path

import click

from course_tools.assigning.command import assign
from course_tools.errors import plain_errors
from course_tools.grading.command import grade
from course_tools.location import find_course
from course_tools.publishing.command import book, slides
from course_tools.report.command import report


@click.group()
def main() -> None:
    """Evolving Networks: a course on how networks grow."""
    # nbformat would load this optional checker of web addresses, which takes over a second.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Lay out the whole course in DIR. Never overwrites a changed file."""
    from course_tools.install import lay_out

    with plain_errors():
        kept = lay_out(folder)
    if kept:
        click.echo("These differ from the course's own, and were left as they are:")
        click.echo("".join(f"  {path}\n" for path in kept), nl=False)
    click.echo(f"The course is in {folder}. Change to that folder, and run: course lab")


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def lab(options: tuple[str, ...]) -> None:
    """Open the course in JupyterLab. Any OPTIONS go to `jupyter lab`."""
    from jupyterlab.labapp import LabApp

    course, settings = find_course(), Path(__file__).with_name("lab")
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={course}",
            f"--ServerApp.tornado_settings={ {'static_custom_path': [str(settings)]} }",
            f"--LabApp.app_settings_dir={settings}",
            "--LabApp.custom_css=True",
            *["--LabApp.default_url=/lab/tree/book/welcome.md"]
            * (course / "book/welcome.md").exists(),
            *options,
        ]
    )


@main.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
def serve(port: int) -> None:
    """Serve the built book on this computer, which its exercises need in order to run."""
    from course_tools.serving import server

    site = find_course() / "_build" / "html"
    if not site.is_dir():
        raise click.ClickException("there is no book yet. Run `course book` first.")
    try:
        # Not just any free port: the browser keeps the reader's work under the address.
        listening = server(site, port)
    except OSError as error:
        raise click.ClickException(f"port {port}: {error.strerror}. Try --port.") from error
    click.echo(f"The book is at http://127.0.0.1:{listening.server_port}/. Ctrl-C stops this.")
    with listening:
        listening.serve_forever()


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


main.add_command(assign)
main.add_command(book)
main.add_command(grade)
main.add_command(report)
main.add_command(slides)


@main.command()
def exercises() -> None:
    """Generate exercises/ from solutions/. Never overwrites a notebook that holds work."""
    from course_tools.exercises import write_exercises

    course = find_course()
    with plain_errors():
        worked_in = write_exercises(course)
    if worked_in:
        names = "".join(f"\n  {path.relative_to(course)}" for path in worked_in)
        click.echo(
            f"These notebooks hold your work, and were kept as they are:{names}\n"
            "For a fresh copy of one, rename it and run this again. All others are up to date."
        )
    else:
        click.echo("exercises/ is up to date.")
