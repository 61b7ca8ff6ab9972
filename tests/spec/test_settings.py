import pytest

import minder
from minder.running.catalogue import resolve_architecture, resolve_scenario
from minder.spec.settings import parse_setting


@pytest.mark.parametrize(
    ("text", "parsed"),
    [
        ("a.b=false", ("a.b", False)),
        ("a.b = False", ("a.b", False)),
        ("a.b=0.5", ("a.b", 0.5)),
        ("a.b=2y 10d", ("a.b", "2y 10d")),
        ('a."x=y".c=["p"]', ('a."x=y".c', ["p"])),
    ],
)
def test_values_are_toml_or_else_text(text, parsed):
    assert parse_setting(text) == parsed


def test_settings_reach_defaults_lists_and_new_tables():
    settings = {
        "scenario.concerns.work.rate": "1/d",
        "scenario.script[1].importance": 0.5,
        "scenario.figures.kim": {"reward": 0.1},
        "architecture.meta.enabled": False,
    }
    scenario = resolve_scenario("mourning", settings).spec
    assert scenario.concerns["work"].rate == 1
    assert scenario.script[1].importance == 0.5
    assert scenario.figures["kim"].reward == 0.1
    assert not resolve_architecture("cle", settings).spec.meta.enabled


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        ("scenario.figures.robn.reward", 0.5, "did you mean 'robin'"),
        ("scenario.script.7.at", "1d", "has 2 entries"),
        ("scenario.script.0.at", "9y", "past the end"),
        ("scenario.duration.x", 1, "single value"),
        ("architectur.meta.enabled", True, "did you mean 'architecture'"),
        ("meta.enabled", True, "did you mean 'architecture.meta.enabled'"),
        ("scenario.defaults", False, "only in a file"),
        ("architecture.meta.enabld", True, "did you mean 'enabled'"),
        ("architecture.filter.threshold", float("nan"), "finite"),
    ],
)
def test_bad_settings(path, value, said):
    with pytest.raises(minder.InputError, match=said):
        minder.run("mourning", settings={path: value})
