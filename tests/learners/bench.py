"""Makes learners and steps them by hand."""

import json
from random import Random

from minder.core.clock import Clock
from minder.core.learner import Problem
from minder.learners.kinds import LEARNERS
from minder.trace.storage.batching import EventLog


def make(kind, bits=2, actions=2, seed=0, recorded=True, **parameters):
    log = EventLog(Clock().timeline)
    problem = Problem(
        bits, actions, seed, "it", log.recorder("it", "learner") if recorded else None
    )
    learner = LEARNERS.implementation(kind)(
        LEARNERS.validate({"kind": kind, **parameters}), problem
    )
    learner.log = log
    return learner


def transfers(learner):
    """Those since the last call, in CUE."""
    return [
        (row["source"].removeprefix("it/"), row["target"].removeprefix("it/"), row["amount"] / 1e6,
         row["detail"])
        for row in learner.log.drain().to_pylist()
    ]  # fmt: skip


def wander(learner, steps, seed=0, rewards=(0.0, 0.0, 1.0, 3.0, -2.0)):
    """A senseless task, with every sort of step in it. Gives the actions taken."""
    random, taken = Random(seed), []
    observation = random.getrandbits(learner.problem.bits)
    for _ in range(steps):
        taken.append(learner.choose(observation, random.random() < 0.8))
        observation, ending = random.getrandbits(learner.problem.bits), random.randrange(8)
        learner.learn(random.choice(rewards), observation, ending == 0, ending == 1)
    return taken


def saved(learner):
    return json.loads(json.dumps(learner.save()))
