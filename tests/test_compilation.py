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

compiled_only = pytest.mark.skipif(
    minder.engine != "compiled" and not os.environ.get("MINDER_REQUIRE_COMPILED"),
    reason=f"the engine is {minder.engine}",
)
WHICH = "import minder.mind.filter as f, minder; print(minder.engine, f.__file__.endswith('.py'))"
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
def test_a_build_never_masks_an_edit_and_is_never_used_in_part():
    copy = shutil.copytree(PACKAGE, Path("copy/minder"), ignore=shutil.ignore_patterns("*.pyc"))
    assert python(WHICH, root="copy") == "compiled False\n"
    source = copy / "spec/units.py"
    source.write_bytes((original := source.read_bytes()) + b"\n")
    stale = "interpreted, since the source or Python has changed since installation True\n"
    assert python(WHICH, root="copy") == stale
    source.write_bytes(original)
    for part in list(copy.glob("_compiled/*/minder/mind/modes.*")):
        part.unlink()
    assert python(WHICH, root="copy") == stale
    shutil.rmtree(copy / "_compiled")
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
            self.note("rung", real(0.25))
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
            self.ledger.receive("@reward", chain[0].name, whole(7), None, "reward", cause)
            self.feel("joy", real(0.5), chain[0], cause)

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
