import nbformat
from nbclient import NotebookClient

from tests.lab import ROOT


def test_the_diary_notebook_runs_and_shows_its_results(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    notebook = nbformat.read(ROOT / "docs" / "diary.ipynb", as_version=4)
    (settings,) = (cell for cell in notebook.cells if "TRIALS = " in cell.source)
    settings.source += "\nTRIALS = 30"
    NotebookClient(notebook, timeout=None).execute()
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())
    ]
    assert sum("image/png" in each for each in shown) == 2
    card = next(each["text/html"] for each in shown if "text/html" in each)
    assert "<img" in card and "The diaries look most like those of cle" in card
    assert "Rows left out, for having no time" in card
