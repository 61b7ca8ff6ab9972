"""Any setting either changes the events or is refused, and what is refused would change none."""

from functools import cache

from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

import minder
from minder.running.catalogue import changed, resolve_architecture, resolve_scenario
from minder.running.idle.keys import leaves, reason_for
from minder.running.idle.report import idle_keys
from minder.running.runner import start
from minder.spec.errors import dotted
from minder.trace.storage.schema import PLAIN

# A crowded few days, and a mind that learns fast, so that every mechanism has its turn.
CROWDED = {
    "duration": "4d",
    "figures": {"kim": {"contact": "20/d", "conflict": 0.1}},
    "concerns": {
        "bake": {"rate": "10/d", "plan": "bake", "importance": 0.7},
        "seek": {"rate": "30/d", "satiates": "5min"},
        # It is too faint to surface until it has gone unmet.
        "thirst": {
            "rate": "4/d",
            "plan": "relax",
            "insistence": 0,
            "expires": "1h",
            "bodily": True,
        },
        # It is always rejected, and at a cost, which makes a painful perturbance.
        "pine": {"rate": "20/d", "from": "3d", "plan": "pine", "insistence": 1, "capital": 200},
    },
    "plans": {
        "bake": {"rules": [{"do": "cook"}]},
        "pine": {"hopeless": "not busy", "rules": [{"do": "reflect"}]},
    },
    "actions": {
        "talk": {"succeeds": 0.8},
        "look-round": {"yields": "comfort"},
        # A stove takes a search, and the quick ways to one keep failing.
        "cook": {"needs": "stove", "clears": "stove"},
        "beg": {"takes": "1min", "sets": "stove", "succeeds": 0.1},
        "borrow": {"takes": "2min", "sets": "stove", "succeeds": 0.2},
        "build": {"takes": "3min", "sets": "stove"},
    },
    "cues": {"danger": {"rate": "3/d"}},
    "script": [
        {"at": "1d 2h", "event": "task", "lasts": "2h"},
        {"at": "1d 12h", "event": "warning", "who": "kim"},
        {"at": "2d", "event": "loss", "who": "kim"},
        {"at": "2d 9h", "event": "suppress", "who": "kim", "lasts": "1h"},
    ],
}
QUICK = {
    "filter": {"thresholds": {"kim": 0.3}},
    "reactive": {"practice": 6, "recurrence": "5min", "persistence": 1},
    "deliberative": {"decide": "4min"},
    "meta": {"perturbance": 1.5, "patience": "10min", "review": "10min", "indifference": 0.1},
    "selection": {"bond": 0.1, "spread": 0.2, "fertility": 0.8},
    "revision": {"resistance": 4},
    "conditioning": {"learning_rate": 0.5, "reliability": 0.1},
}
SWITCHES = {
    "architecture.deliberative.enabled": False,
    "architecture.deliberative.unlimited": True,
    "architecture.deliberative.preemption": False,
    "architecture.deliberative.capacity": 2,
    "architecture.meta.enabled": False,
    "architecture.meta.monitoring": False,
    "architecture.meta.suppression": False,
    "architecture.modes.enabled": True,
    "architecture.reactive.persistence": 0,
    "architecture.reactive.habits": False,
    "architecture.value.kind": "fixed",
    "architecture.value.discovery": False,
    "architecture.selection.fertility": 0,
    "architecture.attachment.models": False,
    "architecture.attachment.evaluators": False,
    "architecture.attachment.learnt_reinforcers": False,
    "architecture.revision.instant": True,
    "architecture.revision.resistance": 0,
    "architecture.deliberative.planner": {"kind": "look-up"},
    "architecture.deliberative.order": {"kind": "importance"},
    "architecture.meta.strategies": ["suppress", "norms"],
    "architecture.value.management_fee": 0,
    "scenario.script": [],
    "scenario.concerns.work.enabled": False,
    "scenario.alarms.startle.enabled": False,
    "scenario.figures.kim.conflict": 0,
    "scenario.cues.rare.rate": "0/d",
}
THEORIES = ["q-learning", "governors", "appraisal", "selection-network", "hayek", "frijda", "simon"]
TASKS = [
    ("dyna-maze", "dyna-q-plus", {"planning": 0}),
    ("dyna-maze", "q-learning", {"discount": 0}),
    ("dyna-maze", "hayek", {"fertility": 0}),
    ("dyna-maze", "psalm", {"deeds": ["pay"]}),
    ("xor", "holland", {"discovery": False}),
    ("xor", "neural-bucket-brigade", {"hidden": []}),
    ("doughnuts", "governors", {}),
    ("doughnuts", "homeostatic", {"sees": "nothing"}),
]
WORDS = ["random", "arrival", "insistence", "sarsa", "sign", "shuffled", "0/d", "9/d"]


@cache
def life(*switches, architecture=None):
    chosen = {path: SWITCHES[path] for path in switches}
    mind = resolve_architecture(architecture or minder.Architecture(**QUICK), {}).spec
    return applied((minder.Scenario(**CROWDED), mind), chosen)


@cache
def task(index):
    name, learner, keys = TASKS[index]
    scenario = resolve_scenario(name, {}).spec
    length = {"scenario.steps": 300} if scenario.steps else {"scenario.episodes": 5}
    own = {f"architecture.learner.{key}": value for key, value in keys.items()}
    return applied((scenario, resolve_architecture(learner, {}).spec), length | own)


def applied(pair, chosen):
    return changed("scenario", pair[0], chosen, "x"), changed("architecture", pair[1], chosen, "x")


def events(pair, seed):
    runner = start(*pair, seed, detail="everything")
    return [batch.cast(PLAIN) for batch in runner.advance(runner.duration)]


def values(pair):
    tables = {"scenario": pair[0].table(), "architecture": pair[1].table()}
    found = {}
    for key in leaves(tables):
        value = tables
        for part in key:
            value = value[int(part) if isinstance(value, list) else part]
        found[key] = value
    return found


def alternatives(pair, key):
    """The pair with other values for the key, as far from its own as it takes."""
    value = values(pair)[key]
    if isinstance(value, bool):
        others = [not value]
    elif isinstance(value, int | float):
        others = [0, 1, 0.01, 0.3, 0.9, 1.1, 10, 1000]
    else:
        others = ["1s", "5h", "30d", *WORDS]
    for other in others:
        try:
            varied = applied(pair, {dotted(key): other})
        except minder.InputError:
            continue
        if values(varied)[key] != value:
            yield varied


def idle(pair):
    reasons = idle_keys(*pair)
    return sorted(key for key in values(pair) if reason_for(key, reasons) and key[-1] != "kind")


switches = st.sampled_from(sorted(SWITCHES))
pairs = st.one_of(
    st.lists(switches, max_size=3, unique=True).map(lambda chosen: life(*chosen)),
    st.sampled_from(THEORIES).map(lambda name: life(architecture=name)),
    st.integers(0, len(TASKS) - 1).map(task),
)


@settings(max_examples=30)
@given(pairs, st.data(), st.integers(0, 1000))
def test_what_is_called_idle_changes_no_event(pair, data, seed):
    varied = pair
    for key in data.draw(st.lists(st.sampled_from(idle(pair)), min_size=12, max_size=24)):
        # Only what is idle still, since a key that lies below an idle one may be a switch.
        others = [other for other in alternatives(varied, key) if key in idle(other)][:4]
        varied = data.draw(st.sampled_from(others)) if others else varied
    assume(varied != pair)
    assert events(varied, seed) == events(pair, seed)


KEYS = [key for key in values(life()) if key[0] == "architecture"]
KEYS = [key for key in KEYS if key[-1] not in ("kind", "description")]

# Left out are two that leave keys of use in other lives with no occasion in this one.
RARER = ("architecture.selection.fertility", "architecture.reactive.persistence")
OF_THE_MIND = [path for path in SWITCHES if path.startswith("architecture") and path not in RARER]


def has_effect(pair, key):
    for seed in range(20):
        before = events(pair, seed)
        if any(events(other, seed) != before for other in alternatives(pair, key)):
            return True
    return False


@settings(max_examples=40)
@given(st.lists(st.sampled_from(OF_THE_MIND), max_size=1), st.sampled_from(KEYS))
@example(["architecture.value.kind"], ("architecture", "value", "brigade"))
@example([], ("architecture", "modes", "lasts"))
def test_a_setting_that_is_accepted_changes_the_events(chosen, key):
    pair = life(*chosen)
    # Another kind of part has other keys.
    assume(key in values(pair))
    try:
        minder.Live(*pair, settings={dotted(key): values(pair)[key]})
    except minder.InputError as refusal:
        assert f"{dotted(key)}: can have no effect" in str(refusal)
    else:
        assert has_effect(pair, key)
