"""The statistics of diaries, and the autoregression that stands beside them."""

import numpy as np
import pandas as pd
import pytest

import minder
from minder.spec.units import DAY, HOUR
from minder.studies.analysis.autoregression import Autoregression
from minder.studies.design.diary_statistics import DiaryStatistic
from minder.studies.design.experience_sampling import Sampling

NAN = np.nan
ITEMS = {
    "good": {"measure": "positive_affect", "scale": 10, "noise": 1},
    "bad": {"measure": "negative_affect", "scale": 10, "noise": 3, "low": 0, "high": 100},
}


def statistic(kind, *of, **keys):
    return DiaryStatistic(statistic=kind, of=list(of), **keys)


def test_inertia_pairs_neighbouring_prompts_of_one_day_and_no_others():
    answers = np.array([1, 2, 3, 4, 90, NAN, -50, 7, 8.0])
    days = np.array([1, 1, 1, 1, 2, 2, 2, 3, 3])
    assert statistic("inertia", "a").for_each({"a": answers}, days) == pytest.approx(1)


def test_they_agree_with_pandas():
    random = np.random.default_rng(1)
    a, b = random.exponential(size=(2, 5, 40)) + random.normal(size=(5, 1))
    a[random.random(a.shape) < 0.2] = b[random.random(b.shape) < 0.2] = NAN
    answers, days = {"a": a, "b": b}, np.arange(40) // 8
    first, second = pd.DataFrame(a.T), pd.DataFrame(b.T)
    for each, expected in (
        (statistic("skew", "a"), first.skew()),
        (statistic("correlation", "a", "b"), first.corrwith(second)),
        (statistic("inertia", "a"), first.corrwith(first.groupby(days).shift())),
    ):
        assert each.for_each(answers, days) == pytest.approx(expected.to_numpy())
    between = statistic("between", "a", "b").for_all(answers)
    assert between == pytest.approx(first.mean().corr(second.mean()))


def test_figures_among_people_by_hand():
    answers = {"a": np.array([[0, 1, 2], [2, 3, 4], [4, 5, 6.0]]), "b": np.full((3, 3), 2.0)}
    assert statistic("stable", "a").for_all(answers) == pytest.approx(4 / (4 + 1))
    assert statistic("higher", "a", "b").for_all(answers) == pytest.approx(2 / 3)


@pytest.mark.parametrize("answers", [[], [1, 2], [0.1] * 7, [NAN] * 5])
@pytest.mark.parametrize("kind", ["inertia", "skew"])
def test_too_few_answers_or_all_alike_give_no_value(kind, answers):
    days = np.ones(len(answers))
    assert np.isnan(statistic(kind, "a").for_each({"a": np.array(answers, float)}, days))


def test_an_autoregression_matches_correlations_and_only_a_bounded_one_matches_skew():
    targets = {
        "inertia": statistic("inertia", "a", observed=0.4),
        "link": statistic("correlation", "a", "b", observed=-0.5),
        "skew": statistic("skew", "a", observed=1.2),
    }

    def medians(bounded):
        found = Autoregression(targets, bounded, np.arange(60) // 6, 0.2).best()
        return [np.median(values) for values in found.values()]

    assert medians(set()) == pytest.approx([0.4, -0.5, 0], abs=0.04)
    assert medians({"a"}) == pytest.approx([0.4, -0.5, 1.2], abs=0.04)


def test_prompts_keep_to_their_hours_and_their_distance():
    sampling = Sampling(
        window=["0d", "60d"], prompts=5, hours=["2h", "12h"], apart="90min", items=ITEMS
    )
    times = np.array([p.time for p in sampling.schedule(minder.Scenario(duration="60d"), 0)])
    assert len(times) == 300
    assert 2 * HOUR < (times % DAY).min() < (times % DAY).max() <= 12 * HOUR
    assert 1.5 * HOUR <= np.diff(times).min() < 1.6 * HOUR


def study(statistics, **keys):
    return minder.Study(
        scenarios="separation",
        seeds=6,
        settings={"scenario.duration": "5d"},
        factors={"architecture.filter.threshold": [0.25, 0.5]},
        measures={"goals": {"measure": "goals"}},
        sampling={"window": ["0d", "5d"], "missed": 0.2, "items": ITEMS, "statistics": statistics}
        | keys,
    )


def test_a_study_gives_each_life_its_statistics_and_reports_the_baseline_condition():
    statistics = {
        "link": {"statistic": "correlation", "of": ["good", "bad"], "observed": -0.3},
        "lasting": {"statistic": "stable", "of": "bad"},
    }
    result = minder.study(study(statistics), workers=1)
    by_run = result.frame("samples").groupby("run")
    expected = [answers["good"].corr(answers["bad"]) for _, answers in by_run]
    assert result.runs["link"].to_pylist() == pytest.approx(expected)
    rows = minder.load(result.folder).rows("diary")
    figures = {(row["statistic"], row["source"]): row["value"] for row in rows}
    assert figures["link", "model"] == pytest.approx(np.median(expected[:6]))
    assert figures["link", "autoregression"] == pytest.approx(-0.3, abs=0.02)
    assert [source for name, source in figures if name == "lasting"] == ["model"]


@pytest.mark.parametrize(
    ("statistics", "keys", "complaint"),
    [
        ({"x": {"statistic": "skew", "of": "god"}}, {}, "did you mean 'good'"),
        ({"x": {"statistic": "correlation", "of": "good"}}, {}, "two different items"),
        ({"x": {"statistic": "inertia", "of": "bad", "observed": 2}}, {}, "from -1 to 1"),
        ({"x": {"statistic": "skew", "of": "bad", "quartiles": [0, 1]}}, {}, "need an `observed`"),
        ({"x": {"statistic": "inertia", "of": "bad"}}, {"prompts": 1}, "two or more prompts"),
        ({"bad_mean": {"statistic": "skew", "of": "bad"}}, {}, "another column"),
        ({}, {"hours": ["1h", "17h"]}, "by bedtime"),
        ({}, {"apart": "4h"}, "no more than 3h 12min"),
    ],
)
def test_faults_are_refused(statistics, keys, complaint):
    with pytest.raises(minder.InputError, match=complaint):
        minder.study(study(statistics, **keys), workers=1)
