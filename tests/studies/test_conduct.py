import csv
import json
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyarrow.csv
import pytest

import minder

pytestmark = pytest.mark.usefixtures("shared_workers")

DONE = '[measures]\ndone = { measure = "goals" }\n'
BIAS = "scenario.actions.toss.succeeds"


@pytest.mark.parametrize(
    ("name", "verdicts"),
    # With no currency, some measures are empty.
    [("cle", {"identical"}), ("minder1", {"identical", "not measured in both"})],
)
def test_an_architecture_compared_with_itself_is_identical(write_study, name, verdicts):
    write_study()
    result = minder.compare("tosses.toml", name, name, seeds=8)
    assert result.runs["architecture"].to_pylist() == [name] * 8 + [f"{name} (2)"] * 8
    assert {row.verdict for row in result.comparisons} == verdicts
    assert not any(row.differs for row in result.comparisons)


def test_a_real_difference_is_found_with_enough_seeds_and_not_claimed_without(write_study):
    write_study()
    dogged, meek = (minder.Architecture(reactive={"persistence": p}) for p in (1, 0))

    def verdicts(seeds):
        result = minder.compare("tosses.toml", [dogged, meek], seeds=seeds)
        json.dumps([vars(row) for row in result.comparisons], allow_nan=False)
        return {row.measure: row.verdict for row in result.comparisons}

    assert verdicts(8)["goals"] == "lower"
    assert verdicts(5)["goals"] == verdicts(1)["goals"] == "too few seeds"


def test_a_difference_with_no_variance_has_no_effect_size(write_study):
    text = f"[settings]\n{BIAS} = 1\n[factors]\nscenario.concerns.try.rate = ['2/d', '5/d']\n{DONE}"
    (row,) = minder.study(write_study(text)).comparisons
    assert (row.difference, row.effect_size, row.low) == (3, None, None)
    assert row.verdict == "higher, the same on every seed"


def test_grids_and_ablations_give_tidy_rows_in_a_fixed_order(write_study):
    result = minder.study(
        write_study(
            f"""architectures = ["cle", "minder1"]
            first_seed = 5
            [factors]
            "{BIAS}" = [0.2, 1]
            [ablations]
            meek = {{ architecture.reactive.persistence = 0 }}
            {DONE}""",
            seeds=2,
        )
    )
    runs = result.runs
    assert runs.column_names == [
        "run", "scenario", "architecture", BIAS, "ablation", "seed", "done", "events", "error",
        "settings",
    ]  # fmt: skip
    rows = [tuple(row.values()) for row in runs.select([2, 3, 4, 5]).to_pylist()]
    assert rows == [
        (architecture, bias, ablation, seed)
        for architecture in ("cle", "minder1")
        for bias in (0.2, 1.0)
        for ablation in ("none", "meek")
        for seed in (5, 6)
    ]
    assert runs["done"].to_pylist()[4:8] == [12] * 4
    assert pyarrow.csv.read_csv(result.folder / "runs.csv")["done"].equals(runs["done"])
    assert [row.factor for row in result.comparisons] == ["architecture"] * 4 + [BIAS] * 4 + [
        "ablation"
    ] * 4


def test_series_line_up_on_an_event_and_add_up_to_the_total(write_study):
    result = minder.study(write_study(f'[series]\nevery = "4d"\nsince = "midway"\n{DONE}', seeds=1))
    points = [row for row in result.series.to_pylist() if row["measure"] == "goals"]
    day = 86_400_000
    assert [(p["start"] // day, p["end"] // day) for p in points] == [
        (-10, -8), (-8, -4), (-4, 0), (0, 4), (4, 8), (8, 10),
    ]  # fmt: skip
    total = sum(p["value"] * (p["end"] - p["start"]) / day for p in points)
    assert total == pytest.approx(20 * result.runs["done"][0].as_py())


def test_a_population_is_drawn_once_for_each_seed(write_study):
    text = f"""architectures = ["cle", "minder1"]
        [settings]
        scenario.duration = "1d"
        [population]
        {BIAS} = {{ distribution = "beta", a = 2, b = 6 }}
        architecture.reactive.recurrence = {{ distribution = "normal", mean = "30min", sd = "30min", low = "1min" }}
        architecture.deliberative.capacity = {{ distribution = "uniform", low = 2, high = 5 }}
        architecture.filter.urgency = {{ distribution = "choice", values = [true, false] }}
        {DONE}"""  # noqa: E501
    runs = minder.study(write_study(text, seeds=150)).runs.to_pydict()
    assert runs["error"] == [None] * 300
    assert runs[BIAS][:150] == runs[BIAS][150:]
    assert np.mean(runs[BIAS]) == pytest.approx(0.25, abs=0.04)
    assert np.corrcoef(runs[BIAS], runs["done"])[0, 1] > 0.5
    assert min(runs["architecture.reactive.recurrence"]) >= 60_000
    assert set(runs["architecture.deliberative.capacity"]) == {2, 3, 4, 5}
    assert set(runs["architecture.filter.urgency"]) == {True, False}


def test_any_row_reruns_into_a_trace_without_the_original_files(write_study):
    population = f'[population]\n{BIAS} = {{ distribution = "uniform", low = 0, high = 1 }}\n'
    result = minder.study(write_study(population + DONE))
    Path("tosses.toml").unlink()
    row = result.runs.to_pylist()[4]
    trace = minder.rerun(result.folder, 4).trace
    assert (len(trace), trace.measure("goals")) == (row["events"], row["done"])
    assert trace.header.scenario["actions"]["toss"]["succeeds"] == row[BIAS]
    assert minder.verify(trace)
    with pytest.raises(minder.InputError, match="numbered 0 to 5"):
        minder.rerun(result.folder, 6)
    with pytest.raises(minder.InputError, match="is an input"):
        minder.rerun(result.folder, 0, output=result.folder / "runs.parquet")


def test_one_failing_run_is_recorded_and_sinks_no_other(write_study):
    # Each level is valid beside the other's baseline. Only the last pair is not.
    text = f"""[factors]
        scenario.concerns.try.from = ["0d", "5d"]
        scenario.concerns.try.until = ["9d", "3d"]
        {DONE}"""
    result = minder.study(write_study(text, seeds=1))
    runs = result.runs.to_pydict()
    assert [done is None for done in runs["done"]] == [False, False, False, True]
    assert runs["error"][3] == "scenario: concerns.try.until: must be later than `from`"
    assert (result.failed, result.holds) == (1, False)


def test_results_of_another_specification_are_never_mixed_in_or_overwritten(write_study):
    first = minder.study(write_study(DONE), output="out")
    before = {path: path.read_bytes() for path in first.folder.iterdir()}
    Path("tosses.toml").write_text(Path("tosses.toml").read_text().replace("0.5", "0.6"))
    with pytest.raises(
        minder.InputError, match="another specification, which differs in: scenarios"
    ):
        minder.study("s.toml", output="out")
    assert {path: path.read_bytes() for path in first.folder.iterdir()} == before
    assert minder.study("s.toml").folder != minder.study(write_study(DONE)).folder
    assert minder.study("s.toml", output="out").resumed == 6

    Path("mine").mkdir()
    Path("mine/runs.csv").write_text("precious")
    with pytest.raises(minder.InputError, match="of no known study"):
        minder.study("s.toml", output="mine")
    assert [path.name for path in Path("mine").iterdir()] == ["runs.csv"]


def test_users_text_is_no_formula_in_a_spreadsheet(write_study):
    result = minder.study(
        write_study('[factors]\nscenario.description = ["=1+1", "@x"]\n', seeds=1)
    )
    with (result.folder / "runs.csv").open() as file:
        assert [row["scenario.description"] for row in csv.DictReader(file)] == ["'=1+1", "'@x"]
    assert result.runs["scenario.description"].to_pylist() == ["=1+1", "@x"]


def test_a_claim_needs_its_whole_interval_within_the_bound(write_study):
    def claim(bound, extra=""):
        return f'[[claims]]\nname = "c"\nmeasure = "done"\n{bound}\n{extra}\n'

    design = (
        f"[settings]\narchitecture.reactive.persistence = 0\n[factors]\n{BIAS} = [0.5, 1]\n{DONE}"
    )
    mean = minder.study(write_study(design)).summary[0].mean
    claims = [
        claim("above = 3"),
        claim(f"above = {mean - 0.001}"),
        claim("at_least = 12", f"where = {{ {BIAS} = 1 }}"),
        claim("below = -5", f'versus = {{ "{BIAS}" = 1 }}'),
    ]
    study = write_study(design + "".join(claims))
    assert [finding.holds for finding in minder.study(study).claims] == [True, None, True, True]
    assert {finding.holds for finding in minder.study(study, seeds=3).claims} == {None}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("sedes = 3", "s.toml: sedes: unknown key 'sedes'; did you mean 'seeds'"),
        ('architectures = ["clee"]', "s.toml: architectures: .*did you mean 'cle'"),
        ("[settings]\narchitecture.meta.enabld = true", "s.toml: settings: .*'enabled'"),
        (f"[factors]\n{BIAS} = [0.5, 2]", "s.toml: factors.*less than or equal to 1"),
        (f"[factors]\n{BIAS} = [0.5, nan]", "s.toml: factors.*finite"),
        (f"[factors]\n{BIAS} = [0.5, 0.5]", "lists a level twice"),
        ("[factors]\nscenario.duration = ['2w', '14d']", "lists a level twice"),
        ("[factors]\nscenario.script.0.at = ['2d']\nk.a = { scenario.script = [] }", "already"),
        (f"[population]\n{BIAS} = {{ low = 0, high = 1 }}", "distribution: this key is required"),
        (f"[factors]\n{BIAS} = 0.5", "must be a list"),
        (f"[factors]\n{BIAS} = [1]\n[ablations]\na = {{ {BIAS} = 0 }}", "already varied"),
        ("[ablations]\na = { meta.enabled = false }", "s.toml: ablations.a: .*architecture.meta"),
        (f'[population]\n{BIAS} = {{ distribution = "normal", mean = 1, sd = 9 }}', "population"),
        (f'[population]\n{BIAS} = {{ distribution = "normal", mean = 1 }}', "sd: this key is req"),
        ('[measures]\nm = { measure = "goals", since = "midwy" }', "did you mean 'midway'"),
        ('[measures]\nm = { measure = "goals", window = ["0d", "1y"] }', "not within the run"),
        ('[measures]\nseed = { measure = "goals" }', "another column"),
        ('[series]\nevery = "1s"', "s.toml: series: gives 1,728,000 bins"),
        ('[[claims]]\nname = "c"\nmeasure = "gaols"\nabove = 0', "claims.0: .*'goals'"),
        (
            "[factors]\n"
            + "".join(f'"architecture.p{n}" = {list(range(10))}\n' for n in range(12)),
            "the design has 6,000,000,000,000 runs",
        ),
    ],
)
def test_a_faulty_study_is_refused_before_it_starts(write_study, text, said):
    with pytest.raises(minder.InputError, match=said):
        minder.study(write_study(text))
    assert not Path("traces").exists()


def test_python_may_pass_numpy_values_paths_and_named_architectures(write_study):
    write_study()
    plan = minder.Study(
        scenarios=[Path("tosses.toml")], seeds=np.int64(1), factors={BIAS: np.linspace(0, 1, 3)}
    )
    assert minder.study(plan).runs[BIAS].to_pylist() == [0, 0.5, 1]
    arms = {"whole": "cle", "blind": minder.Architecture(meta={"enabled": False})}
    result = minder.compare("tosses.toml", arms, seeds=np.int64(1), settings={BIAS: np.float32(1)})
    assert result.runs["architecture"].to_pylist() == ["whole", "blind"]


def test_a_control_without_the_event_has_no_measures_around_it(write_study):
    text = """[ablations]
        uneventful = { scenario.script = [] }
        [measures]
        late = { measure = "goals", since = "midway" }"""
    result = minder.study(write_study(text, seeds=1))
    assert [value is None for value in result.runs["late"].to_pylist()] == [False, True]
    assert not result.failed


def test_runs_from_other_code_are_not_reused(write_study):
    minder.study(write_study(), output="out")
    with (
        patch("minder.studies.execution.provenance.fingerprint", return_value="edited"),
        pytest.raises(minder.InputError, match="differs in: code"),
    ):
        minder.study("s.toml", output="out")


def test_a_trait_whose_limit_is_not_allowed_is_judged_by_its_draws(write_study):
    # Drawn values come near to zero, which no span may be, and never reach it.
    trait = '{ distribution = "uniform", low = "0d", high = "9h" }'
    assert minder.check(write_study(f"[population]\nscenario.day.awake = {trait}"))


def test_a_study_of_a_step_task_has_the_learner_that_a_run_has():
    plan = minder.Study(scenarios=["dyna-maze"], seeds=1, settings={"scenario.episodes": 2})
    runs = minder.study(plan).runs
    assert runs["architecture"].to_pylist() == ["q-learning"]
