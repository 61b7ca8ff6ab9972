from pathlib import Path
from unittest.mock import patch

import pytest

import minder
from minder.spec.files import Shelf
from minder.studies.scorecard import claiming_studies
from tests.lab import ROOT

pytestmark = pytest.mark.usefixtures("shared_workers")


@pytest.fixture
def shelf(write_study):
    """Stands in for the bundled studies: one true claim and one false, in two groups."""
    for group, bound, quick in (("true", "above", "true"), ("false", "below", "false")):
        claim = f'[[claims]]\nname = "{bound}"\nmeasure = "goals"\n{bound} = 1\n'
        write_study(f'group = "{group}"\nquick = {quick}\n{claim}', name=f"{group}.toml")
    Path("shelf").mkdir()
    for name in ("true.toml", "false.toml"):
        Path("shelf", name).write_text(Path(name).read_text().replace("tosses", "../tosses"))
    stand_in = Shelf("study", Path("shelf").resolve())
    with (
        patch("minder.studies.scorecard.STUDIES", stand_in),
        patch("minder.studies.loading.STUDIES", stand_in),
    ):
        yield


@pytest.mark.usefixtures("shelf")
def test_claims_are_computed_in_groups_on_movable_seeds_and_can_fail():
    everything = minder.reproduce()
    assert [(finding.group, finding.holds) for finding in everything] == [
        ("false", False),
        ("true", True),
    ]
    assert minder.reproduce("true") == minder.reproduce(quick=True) == everything[1:]
    assert minder.reproduce("true", seed=1)[0].measured != everything[1].measured
    assert not Path("traces").exists()
    with pytest.raises(minder.InputError, match="did you mean 'true'"):
        minder.reproduce("ture")


@pytest.mark.usefixtures("shelf")
def test_full_takes_every_seed_and_the_long_studies_and_a_study_can_be_in_two_groups():
    for name, keys in (("more", "seeds = 9\nshort_seeds = 7"), ("long", "full = true")):
        text = f'extends = "./true.toml"\ngroup = ["big", "true"]\n{keys}\n'
        Path("shelf", f"{name}.toml").write_text(text)

    def ran(*groups, **options):
        return [(f.group, f.study, f.seeds) for f in minder.reproduce(*groups, **options)]

    assert ran("true") == [("true", "more", 7), ("true", "true", 6)]
    assert ran("big", full=True) == [("big", "more", 9), ("big", "long", 6)]


def test_the_docs_report_every_bundled_claim():
    results = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    for study in claiming_studies().values():
        for claim in study.claims:
            rows = [line for line in results.splitlines() if f"| {claim.name} |" in line]
            # Two studies may give a claim the same name, under another topic or bound.
            rows = [row for row in rows if claim.in_words() in row and claim.phenomenon in row]
            assert len(rows) == 1, claim.name
