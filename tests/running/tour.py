"""A brief run of every bundled architecture: python -m tests.running.tour FOLDER

It prints each place where Minder adds floats with `sum`. Another Python can verify the traces.
"""

import builtins
import sys
from pathlib import Path

import minder
from tests.conftest import SHORT_LIFE

MINDS = (
    "adaptive", "appraisal", "bold", "cautious", "cle", "frijda", "governors", "hayek", "minder1",
    "oatley-johnson-laird", "q-learning", "reactive", "selection-network", "simon", "xcs",
)  # fmt: skip
LEARNERS = {
    "appraisal": "eaters",
    "dyna-q": "dyna-maze",
    "dyna-q-plus": "dyna-maze",
    "governors": "thorns",
    "hayek": "woods1",
    "holland": "multiplexer-6",
    "homeostatic": "thorns",
    "neural-bucket-brigade": "xor",
    "psalm": "chain",
    "q-learning": "dyna-maze",
    "selection-network": "reacquisition",
    "xcs": "woods1",
}


def tour(folder):
    for name in MINDS:
        minder.run(minder.Scenario(**SHORT_LIFE), name, output=folder / f"life-{name}.parquet")
    for world, name in (("nursery", "minder1"), ("simfrog", "cle")):
        settings = {"scenario.duration": "1d"}
        minder.run(world, name, settings=settings, output=folder / f"{world}.parquet")
    minder.run("tileworld", "adaptive", output=folder / "tileworld.parquet")
    minder.run("hanoi", output=folder / "hanoi.parquet")
    for name, task in LEARNERS.items():
        settings = {"scenario.steps": 300} if task == "thorns" else {"scenario.episodes": 8}
        minder.run(task, name, settings=settings, output=folder / f"{task}-{name}.parquet")


def main():
    places, plain = set(), sum

    def watched(numbers, /, start=0):
        total, caller = plain(numbers, start), sys._getframe(1)
        if type(total) is float and caller.f_globals.get("__name__", "").startswith("minder."):
            places.add(f"{caller.f_code.co_filename}:{caller.f_lineno}")
        return total

    builtins.sum = watched
    (folder := Path(sys.argv[1])).mkdir(exist_ok=True)
    tour(folder)
    for place in sorted(places):
        print(place)


if __name__ == "__main__":
    main()
