"""Attention episodes a second, beside bare SimPy timeouts: python tests/benchmarks/attention.py

An episode is a cue, a motivator, its surfacing, deciding, expanding, an action and its payment,
through `minder.run` under `cle` with the trace on.
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import median

import pyarrow.compute as pc
import simpy

import minder

GOAL = 15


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
    wall, cpu = time.perf_counter(), time.process_time()
    result = minder.run(scenario, output=output)
    return time.perf_counter() - wall, time.process_time() - cpu, result


def count(result, kind, detail=None):
    table = result.trace.table()
    chosen = pc.field("kind") == kind
    return len(table.filter(chosen & (pc.field("detail") == detail) if detail else chosen))


def episodes_beside_timeouts(substates, episodes, rounds, output):
    empty, full = probe(substates, 0), probe(substates, episodes)
    samples = []
    for _ in range(rounds):
        setup, setup_cpu, _ = timed(empty, output)
        before = bare_timeout()
        wall, cpu, result = timed(full, output)
        timeout = (before + bare_timeout()) / 2
        each, each_cpu = (wall - setup) / episodes, (cpu - setup_cpu) / episodes
        samples.append((1 / each, each / timeout, each_cpu / timeout, 1 / timeout, setup))
    done = (count(result, "surface"), count(result, "transfer", "reinforcer.praise"))
    if done != (episodes, episodes):
        raise SystemExit(f"expected {episodes} surfacings and payments, not {done}")
    return [median(column) for column in zip(*samples, strict=True)]


def mourning_beside_timeouts(rounds, output):
    samples = []
    for seed in range(rounds):
        start = time.perf_counter()
        result = minder.run("mourning", seed=seed, output=output)
        wall = time.perf_counter() - start
        samples.append((wall, wall / count(result, "generate") / bare_timeout()))
    return [median(column) for column in zip(*samples, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=200_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "benchmark.parquet")
        minder.run(probe(10, 10), output=output)
        print(f"Goal: one episode in the time of {GOAL} bare timeouts.")
        print("substates  episodes/s  timeouts each  with the writer's CPU  timeouts/s  set-up")
        for substates in (10, 100, 1000, 10_000):
            row = episodes_beside_timeouts(substates, options.episodes, options.rounds, output)
            line = "{:9,} {:11,.0f} {:14.1f} {:22.1f} {:11,.0f} {:6.2f}s"
            print(line.format(substates, *row), flush=True)
        wall, ratio = mourning_beside_timeouts(options.rounds, output)
        print(f"mourning: {wall:.1f}s, or {ratio:.0f} bare timeouts for each motivator generated")


if __name__ == "__main__":
    main()
