"""What a step costs apart from the learner."""

import tempfile
import time
from pathlib import Path

import minder


class Idle(minder.Learner):
    def choose(self, observation, exploring):
        return 0

    def learn(self, reward, observation, terminated, truncated):
        pass


def microseconds(scenario, episodes, detail):
    with tempfile.TemporaryDirectory() as folder:
        began = time.process_time()
        result = minder.run(
            scenario,
            minder.Architecture(learner=Idle),
            settings={"scenario.episodes": episodes},
            detail=detail,
            output=Path(folder, "trace.parquet"),
        )
        spent = time.process_time() - began
    steps = episodes * (result.measures["steps"] + result.measures.get("exploit_steps", 0))
    return 1e6 * spent / steps


if __name__ == "__main__":
    for scenario, episodes in (("dyna-maze", 30), ("multiplexer-20", 60_000)):
        for detail in ("episodes", "everything"):
            best = min(microseconds(scenario, episodes, detail) for _ in range(3))
            print(f"{scenario}, {detail}: {best:.1f} µs a step")
