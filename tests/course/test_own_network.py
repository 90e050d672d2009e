"""Chapter 13 must run to its end on files that are nothing like PubMed."""

import matplotlib.pyplot as plt
import pandas as pd
import pytest

import lecture_utils as lu
from tests.course.files import CHAPTERS, code_cells, read


def dated_ratings():
    rows = lu.datasets.load("movielens").to_pandas().nsmallest(12_000, "time")
    return rows.assign(time=pd.to_datetime(rows["time"], unit="D").dt.date)


TABLES = {
    "three links": (lambda: pd.DataFrame([["a", "b", 1], ["c", "b", 2], ["c", "a", 2]]), 5),
    "no history": (lambda: lu.preferential_attachment(2000, seed=1).to_pandas().assign(time=7), 4),
    "messages": (lambda: lu.datasets.load("collegemsg").to_pandas().nsmallest(9000, "time"), 0),
    "ratings": (dated_ratings, 0),
}


@pytest.mark.parametrize("name", TABLES)
def test_it_runs_and_says_what_is_too_small(name, tmp_path, capsys):
    table, refusals = TABLES[name]
    table().to_csv(tmp_path / "links.csv", index=False, header=["source", "target", "time"])
    namespace = {}
    for cell in code_cells(read(CHAPTERS[-1])):
        source = cell.source.replace("FILE = None", f"FILE = {str(tmp_path / 'links.csv')!r}")
        exec(
            source.replace("OPTIONS = {}", f"OPTIONS = {dict(bipartite=name == 'ratings')}"),
            namespace,
        )
        plt.close("all")
    said = capsys.readouterr().out
    assert said.count("Too small") >= refusals and ("verdicts" in namespace) == (name == "ratings")
    assert ("table" in namespace) == (refusals == 0)
