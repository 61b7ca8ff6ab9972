"""The hour at which something happens, or is asked about, must not make an effect of its own."""

import pytest

import minder
from minder.spec.units import DAY, HOUR

BUSY = {"figures": {"kim": {"contact": "8/d"}}}
QUIET = {
    "figures": {"kim": {"contact": "0/d"}},
    "concerns": {n: {"enabled": False} for n in ("hunger", "work", "chores", "errands", "leisure")},
    "cues": {"danger": {"enabled": False}},
}


@pytest.mark.parametrize("life", [BUSY, QUIET], ids=["busy", "quiet"])
@pytest.mark.parametrize("hour", [0.1, 8, 15.5, 16.5, 23.5])
def test_a_gain_adds_the_same_valence_at_any_hour(life, hour):
    at = 2 * DAY + int(hour * HOUR)
    gain = {"at": f"{at}ms", "event": "gain", "who": "kim", "amount": 50}
    gained, plain = (
        minder.run(minder.Scenario(duration="5d", script=script, **life)).trace.measure(
            "valence", start=f"{at}ms", until=f"2d {at}ms"
        )
        for script in ([gain], [])
    )
    # 50 CUE in two days, less the little that greater wealth spends.
    assert gained - plain == pytest.approx(25, rel=0.1)


def sampled(tmp_path, item, recall):
    """A thought comes every ten waking minutes, and hurts."""
    (tmp_path / "life.toml").write_text("""
        duration = "41d"
        defaults = false
        concerns.itch = { rate = "96/d", regular = true, plan = "scratch" }
        plans.scratch.rules = [{ do = "scratch" }]
        actions.scratch = { takes = "1s", yields = "hurt" }
        reinforcers.hurt = { on = "hurt", pays = -1 }""")
    (tmp_path / "study.toml").write_text(f"""
        scenarios = "life.toml"
        architectures = "frijda"
        seeds = 1
        [sampling]
        window = ["1d", "41d"]
        prompts = 8
        recall = "{recall}"
        items.it.measure = "{item}" """)
    return minder.study(tmp_path / "study.toml", workers=1).samples.to_pandas()


@pytest.mark.parametrize(("recall", "rate"), [("3h", 144), ("12h", 144), ("1d", 96)])
def test_the_first_prompt_of_a_day_finds_the_same_rate_as_the_last(tmp_path, recall, rate):
    answers = sampled(tmp_path, "satisfactions", recall)["it"]
    assert answers[::8].mean() == pytest.approx(rate, rel=0.15)
    assert answers[7::8].mean() == pytest.approx(rate, rel=0.15)


def test_pain_does_not_wake_as_it_went_to_bed(tmp_path):
    answers = sampled(tmp_path, "pain", "3h")["it"]
    assert 0 < answers[::8].mean() < 0.5 * answers[7::8].mean()
