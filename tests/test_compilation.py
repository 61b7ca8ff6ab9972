import enum
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

import minder
from minder.compilation import PACKAGE
from minder.spec.plugins import Kind
from minder.value.libidinal import LibidinalEconomy

compiled_only = pytest.mark.skipif(
    minder.engine != "compiled" and not os.environ.get("MINDER_REQUIRE_COMPILED"),
    reason=f"the engine is {minder.engine}",
)
WHICH = "import minder.mind.plans as f, minder; print(minder.engine, f.__file__.endswith('.py'))"
LIVES = """
import sys, minder
brief = {"scenario.duration": "30d", "scenario.script.0.at": "20d", "scenario.script.1.at": "22d"}
days = {"scenario.duration": "2d"}
runs = [("mourning", build, brief) for build in ("cle", "oatley-johnson-laird", "hayek")]
runs += [("nursery", "minder1", days), ("nursery", "reactive", days), ("simfrog", "cle", days)]
for number, (scenario, build, settings) in enumerate(runs):
    minder.run(scenario, build, seed=11, settings=settings, output=f"{sys.argv[1]}{number}.parquet")
print(minder.engine)
"""


def python(code, *arguments, root=PACKAGE.parent, **variables):
    env = os.environ | {"PYTHONPATH": str(root), "MINDER_INTERPRETED": ""} | variables
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout


@compiled_only
def test_the_compiled_engine_gives_the_events_of_its_source():
    assert python(LIVES, "compiled") == "compiled\n"
    assert python(LIVES, "source", MINDER_INTERPRETED="1").startswith("interpreted")
    for number in range(6):
        compiled, source = (pq.read_table(f"{n}{number}.parquet") for n in ("compiled", "source"))
        assert len(source) > 500 and compiled.equals(source)


@compiled_only
def test_a_build_never_masks_an_edit():
    copy = shutil.copytree(PACKAGE, Path("copy/minder"), ignore=shutil.ignore_patterns("*.pyc"))
    (copy / "mind/.#mind.py").symlink_to("an editor's lock")
    assert python(WHICH, root="copy") == "compiled False\n"
    source = copy / "spec/units.py"
    source.write_bytes((original := source.read_bytes()) + b"\n")
    stale = "interpreted, since the source or Python has changed since installation True\n"
    assert python(WHICH, root="copy") == stale
    source.write_bytes(original)
    for build in list(copy.glob("_compiled/*")):
        shutil.rmtree(build)
    assert "not compiled at installation True" in python(WHICH, root="copy")


def life_in(truth, whole, real):
    class Counter(minder.World):
        defaults = """
        duration = "1d"
        generactivators.tap = { on = "bell", plan = "tap", insistence = 0.75 }
        plans.tap.rules = [{ if = "open", do = "tap" }]
        actions.tap.takes = "1min"
        reinforcers.coin = { on = "coin", pays = 1 }
        """

        def start(self):
            self.set_fact("open", truth(True))
            self.ring()

        def ring(self):
            self.show("bell", salience=real(0.5) * 2, importance=real(0.75))
            rung = whole(self.note("rung", real(0.25)))
            self.tell("loud", truth(self.draw() < 0.5), cause=rung)
            self.recorder.move("bell", "bell", [real(1), 2, 0, 0], rung)
            self.after(whole(3_600_000), self.ring)

        def begin(self, action, about, cause):
            return whole(5000)

        def act(self, action, about, cause):
            return minder.Outcome(truth(True), "coin", real(0.5), truth(False))

    class Purse(minder.Valuation):
        has_currency = True

        def start(self):
            self.ledger = minder.Ledger(self.recorder)
            self.circulation = self.ledger.circulation

        def endow(self, substate, parent, cause):
            self.ledger.open(substate.name)

        def match(self, substate, cause):
            return truth(True)

        def produce(self, substate, cause):
            return real(0.75)

        def credit(self, outcome, chain, aides, cause):
            self.ledger.receive("@reward", chain[0].name, whole(7), None, "reward", whole(cause))
            self.feel("joy", real(123.4375), chain[0], cause)
            self.circulation.feel(whole(3), whole(cause))

        def balances(self):
            return dict(self.ledger.balances)

    return minder.run(minder.Scenario(world=Counter), minder.Architecture(value=Purse)).trace


def test_a_user_s_learner_may_choose_a_numpy_number_and_return_what_it_likes(monkeypatch):
    monkeypatch.setattr("minder.spec.plugins._REGISTERED", {})

    class Last(minder.Learner):
        def choose(self, observation, exploring):
            return np.arange(self.problem.actions).argmax()

        def learn(self, reward, observation, terminated, truncated):
            return reward

    settings = {"scenario.duration": "1d"}
    events = minder.run("simfrog", minder.Architecture(learner=Last), settings=settings).trace
    stages = minder.Live("simfrog").scenario.generactivators.items()
    last = {f"{name}/{stage.plan[-1]}" for name, stage in stages if stage.contest}
    made = set(events.frame().query("kind == 'generate'").subject)
    assert {name for name in made if "/" in name} <= last and made & last


def test_a_user_s_classes_may_give_numpy_s_truths_and_numbers(monkeypatch):
    monkeypatch.setattr("minder.spec.plugins._REGISTERED", {})
    plain = life_in(bool, int, float)
    assert plain.at("1d").balances["tap"] == 24 * 7
    assert life_in(np.bool_, np.int64, np.float32).table().equals(plain.table())


def test_a_narrow_strength_rounds_nothing_that_is_worked_out_from_it():
    code = """
import numpy as np, minder
for real in (float, np.float32):
    class Even(minder.Valuation):
        def strength(self, substate):
            return real(0.6875)
    events = minder.Live("mourning", minder.Architecture(value=Even)).advance("3d")
    print(sum(event["value"] for event in events if event["kind"] == "adopt"))
print(minder.units(np.float32(123.4375) + np.float32(2**-14)))
"""
    wide, narrow, amount = python(code, MINDER_INTERPRETED="1").split()
    assert float(wide) > 0 and narrow == wide and amount == "123437561"


def test_the_economy_can_be_subclassed(monkeypatch):
    monkeypatch.setattr("minder.spec.plugins._REGISTERED", {})

    class Counting(LibidinalEconomy):
        class Parameters(LibidinalEconomy.Parameters):
            kind: Kind

        def start(self):
            super().start()
            self.actions = 0

        def act(self, producer, cause):
            super().act(producer, cause)
            self.actions += 1

    own, bundled = (
        minder.Live("mourning", minder.Architecture(value=v)) for v in (Counting, "cle")
    )
    assert list(own.advance("2d")) == list(bundled.advance("2d"))
    assert own.mind().valuation.actions > 0


def greeting(names, outcome):
    class Door(minder.World):
        defaults = """
        duration = "1h"
        plans.greet.rules = [{ do = "wave" }]
        actions.wave.takes = "1min"
        [generactivators]
        greet = { on = "figure.near", about = "figure", plan = "greet", insistence = 0.9 }
        """
        figures = (names("robin"),)

        def start(self):
            self.tell(names("near"), True, names("robin"))

        def act(self, action, about, cause):
            return outcome

    return list(minder.Live(minder.Scenario(world=Door)).advance("1h"))


def test_names_may_be_members_of_an_enum(monkeypatch):
    monkeypatch.setattr("minder.spec.plugins._REGISTERED", {})
    names = enum.Enum("Name", {"ROBIN": "robin", "NEAR": "near"}, type=str)
    events = greeting(names, minder.Outcome(True))
    assert [e["subject"] for e in events if e["kind"] == "satisfy"] == ["greet:robin"]
    assert events == greeting(str, minder.Outcome(True))


def test_an_outcome_may_be_of_a_subclass_and_have_false_for_no_signal(monkeypatch):
    monkeypatch.setattr("minder.spec.plugins._REGISTERED", {})

    class Reply(minder.Outcome):
        pass

    events = greeting(str, minder.Outcome(False))
    assert any(event["kind"] == "fail" for event in events)
    assert greeting(str, Reply(False)) == greeting(str, minder.Outcome(False, False)) == events
    with pytest.raises(
        TypeError, match=r"gave \(True, 'coin'\) where it must give a minder.Outcome"
    ):
        greeting(str, (True, "coin"))
