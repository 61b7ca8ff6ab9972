"""Fits diaries from file to report: python tests/benchmarks diaries [CSV [FOLDER] | people | truth]

CSV has the columns of the study `diary-fit`, as the Tilburg file does. It must take under ten
minutes and 2 GB on two cores. By default it is the bundled synthetic diary.
`people` fits 200 and then 2,000 people, which must cost less than twice as much.
`truth` fits 200 synthetic people, and says how often their intervals hold their parameters.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import psutil
from synthetic_diary import PLAN, diaries

import minder
from minder.studies.loading import data_file


def measured(*arguments):
    """Runs a command. Gives its wall and CPU seconds, and the most GB that its processes held."""

    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    wall, cpu, most = time.perf_counter(), spent(), 0
    command = psutil.Popen([sys.executable, "-m", "minder", *map(str, arguments)])
    while command.poll() is None:
        try:
            family = [command, *command.children(recursive=True)]
            most = max(most, sum(each.memory_info().rss for each in family))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.2)
    if command.returncode:
        raise subprocess.CalledProcessError(command.returncode, arguments)
    figures = time.perf_counter() - wall, spent() - cpu, most / 1e9
    print("{:.0f} s, of CPU {:.0f} s, and {:.2f} GB at most".format(*figures), flush=True)
    return figures


def to_report(data, scratch):
    wall, _, memory = measured("fit", "diary-fit", "--data", data, "-o", scratch)
    return wall < 600 and memory < 2


def more_people(scratch):
    (study := scratch / "one.toml").write_text('extends = "diary-fit"\narchitectures = "cle"\n')
    diary, costs = pd.read_csv(data_file("synthetic-diary"), dtype=str), []
    for people in (200, 2000):
        copies = (diary.assign(Eth_ID=diary["Eth_ID"] + f"-{n}") for n in range(people // 60 + 1))
        many = pd.concat(copies)
        many[many["Eth_ID"].isin(many["Eth_ID"].unique()[:people])].to_csv(scratch / "many.csv")
        folder = scratch / str(people)
        costs.append(measured("fit", study, "--data", scratch / "many.csv", "-o", folder)[1])
    print(f"Ten times the people cost {costs[1] / costs[0]:.2f} times the CPU")
    return costs[1] < 2 * costs[0]


def against_the_truth(scratch):
    diary, truth = diaries(200, first_seed=1000)
    study = minder.Study(**PLAN.table() | {"architectures": "cle"})
    rows = minder.fit(study, diary, output=scratch).frame("posterior")
    rows["truth"] = [truth.at[key] for key in zip(rows["person"], rows["parameter"], strict=True)]
    rows["held"] = rows["truth"].between(rows["low"], rows["high"])
    print(found := rows.groupby("parameter")[["held", "narrowing"]].mean().round(3))
    return found["held"].between(0.85, 0.95).all()


def main(what="synthetic-diary", folder=None):
    with tempfile.TemporaryDirectory() as scratch:
        if other := {"people": more_people, "truth": against_the_truth}.get(what):
            return other(Path(scratch))
        return to_report(what, folder or scratch)


if __name__ == "__main__":
    raise SystemExit(not main(*sys.argv[1:]))
