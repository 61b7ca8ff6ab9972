"""Attention episodes a second, beside the peers.

An episode is a cue, a motivator, its surfacing, deciding, expanding, an action and its payment,
through `minder.run` under `cle` with the trace on. It needs the `bench` extra.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path
from statistics import median

import peers
import pyarrow.compute as pc
import simpy

import minder

RULES = (10, 100, 10_000)
# pyactr tries every rule in turn, so it gets fewer cues, and is left out of the largest size.
PYACTR_CUES = {10: 2000, 100: 500}


def bare_timeout(count=300_000):
    """Seconds for one timeout of a process that does nothing else."""

    def tick(env):
        for _ in range(count):
            yield env.timeout(1)

    env = simpy.Environment()
    env.process(tick(env))
    start = time.perf_counter()
    env.run()
    return (time.perf_counter() - start) / count


def probe(substates, episodes):
    """Each of the generactivators answers its own cue, and the cues come in random order."""
    cues = [f"probe.{number}" for number in range(1, substates + 1)]
    return minder.Scenario(
        duration=f"{episodes * 5}min" if episodes else "1ms",
        defaults=False,
        day={"awake": "24h"},
        cues={"probe": {"rate": "1/5min", "regular": True, "variants": substates}},
        generactivators={
            f"g{index}": {"on": cue, "plan": "answer", "insistence": 0.7, "capital": 10}
            for index, cue in enumerate(cues)
        },
        plans={"answer": {"rules": [{"do": "respond"}]}},
        actions={"respond": {"takes": "10s", "yields": "praise"}},
        reinforcers={"praise": {"on": "praise", "pays": 0.1}},
    )


def timed(scenario, output):
    start = time.perf_counter()
    result = minder.run(scenario, output=output)
    return time.perf_counter() - start, result


def count(result, kind, detail=None):
    table = result.trace.table()
    chosen = pc.field("kind") == kind
    return len(table.filter(chosen & (pc.field("detail") == detail) if detail else chosen))


def answers_a_second(answer, rules, count):
    """No cue comes twice running, since Soar would see no change in its input."""
    cues, draw = [0], random.Random(0)
    while len(cues) < count:
        cues.append((cues[-1] + draw.randrange(1, rules)) % rules)
    start = time.perf_counter()
    answers = answer(cues)
    rate = count / (time.perf_counter() - start)
    if answers != cues:
        raise SystemExit("a peer gave a wrong answer")
    return rate


def require_right_answers(result, episodes):
    table = result.trace.table()
    cues, actors = (
        table.filter(pc.field("kind") == kind)["subject"].to_pylist() for kind in ("cue", "act")
    )
    wanted = [f"g{int(cue.partition('.')[2]) - 1}" for cue in cues]
    if actors != wanted or count(result, "transfer", "reinforcer.praise") != episodes:
        raise SystemExit("Minder gave a wrong answer, or missed a payment")


def beside_peers(rules, episodes, output):
    setup, _ = timed(probe(rules, 0), output)
    full = probe(rules, episodes)
    soar = answers_a_second(peers.soar(rules), rules, episodes // 2)
    wall, result = timed(full, output)
    ours, pyactr = episodes / (wall - setup), float("nan")
    timeouts = 1 / ours / bare_timeout()
    if rules in PYACTR_CUES:
        pyactr = answers_a_second(peers.pyactr(rules), rules, PYACTR_CUES[rules])
    require_right_answers(result, episodes)
    return ours, soar, ours / soar, pyactr, ours / pyactr, timeouts, setup


def medians(samples):
    return [median(column) for column in zip(*samples, strict=True)]


def mourning_beside_timeouts(rounds, output):
    samples = []
    for seed in range(rounds):
        start = time.perf_counter()
        result = minder.run("mourning", seed=seed, output=output)
        wall = time.perf_counter() - start
        samples.append((wall, wall / count(result, "generate") / bare_timeout()))
    return medians(samples)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=200_000)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "benchmark.parquet")
        minder.run(probe(10, 10), output=output)
        print(" rules   Minder/s     Soar/s  ratio  pyactr/s  ratio  bare timeouts  set-up")
        # The sizes take turns, so that a machine whose speed drifts favours none.
        rounds = [
            {rules: beside_peers(rules, options.episodes, output) for rules in RULES}
            for _ in range(options.rounds)
        ]
        for rules in RULES:
            row = medians(each[rules] for each in rounds)
            line = "{:6,} {:10,.0f} {:10,.0f} {:6.2f} {:9,.0f} {:6.1f} {:14.1f} {:6.2f}s"
            print(line.format(rules, *row).replace("nan", "  -"), flush=True)
        growth = median(each[10][0] / each[10_000][0] for each in rounds)
        print(f"An episode with 10,000 rules costs {growth:.2f} times as much as with 10")
        cycle, start = peers.soar_alone(), time.perf_counter()
        cycles = cycle(options.episodes)
        print(
            f"Soar with no input or output: {cycles / (time.perf_counter() - start):,.0f} a second"
        )
        wall, ratio = mourning_beside_timeouts(options.rounds, output)
        print(f"mourning: {wall:.2f}s, or {ratio:.0f} bare timeouts for each motivator generated")


if __name__ == "__main__":
    main()
