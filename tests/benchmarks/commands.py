"""The time of each command on a small and a large input.

Times are of the CPU, with start-up and every worker. The small life lasts 3 days, and the large one
10 years. The studies and fits make runs of two days, so they show the cost around the runs.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import minder

LIFE = """
duration = "{days}d"
figures.robin.contact = "6/d"
figures.kim.contact = "1/d"
script = [{{ at = "{loss}d", event = "loss", who = "robin", label = "death" }}]
"""
SHORT = 'scenarios = "mourning"\nsettings.scenario.duration = "2d"\n'
STUDY = SHORT + "seeds = {seeds}\nfactors.architecture.filter.threshold = [0.2, 0.3, 0.4, 0.5]"
FIT = SHORT + "seeds = 2\nfit.trials = {trials}\nfit.ranges.architecture.filter.threshold = [0, 1]"
SIZES = {
    "small": {"days": 3, "loss": 2, "seeds": 6, "trials": 10},
    "large": {"days": 3650, "loss": 2500, "seeds": 250, "trials": 100},
}
COMMANDS = """
--help
list
show life.toml
new study new.toml
check life.toml
check study.toml
run life.toml -o life.parquet
replay life.parquet
replay life.parquet --at {loss}d
replay life.parquet --verify
why life.parquet {event}
fork life.parquet --at 1d --drop death -o fork.parquet
export life.parquet -o life.csv
export life.parquet -o life.jsonl
export life.parquet -o life.graphml
view life.parquet -o life.html
plot life.parquet -o life.png
compare mourning cle minder1 --set scenario.duration=2d --seeds {seeds}
study study.toml -o study
view study -o study.html
plot study -o study.png
fit fit.toml --data data.csv
"""


def seconds(*arguments, folder=None):
    """The CPU time of a whole command."""

    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    line = [sys.executable, "-m", "minder", *map(str, arguments)]
    subprocess.run(line, check=True, cwd=folder, stdout=subprocess.DEVNULL)
    return spent() - before


def timed(command, folder, size):
    if "{event}" in command:
        surfacings = minder.load(folder / "life.parquet").events(f"{size['loss']}d", kind="surface")
        size = size | {"event": next(surfacings)["id"]}
    return seconds(*command.format(**size).split(), folder=folder)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folders = {Path(scratch, name): size for name, size in SIZES.items()}
        for folder, size in folders.items():
            folder.mkdir()
            for name, text in {"life": LIFE, "study": STUDY, "fit": FIT}.items():
                (folder / f"{name}.toml").write_text(text.format(**size))
            (folder / "data.csv").write_text("measure,value,se\ngoals,15,1\n")
        print(f"{'small':>7} {'large':>7}  CPU seconds")
        for command in COMMANDS.strip().splitlines():
            small, large = (timed(command, *pair) for pair in folders.items())
            print(f"{small:7.2f} {large:7.2f}  minder {command}", flush=True)
        events = (f"{len(minder.load(folder / 'life.parquet')):,}" for folder in folders)
        print("The lives have {} and {} events.".format(*events))


if __name__ == "__main__":
    main()
