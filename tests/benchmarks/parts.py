"""What a part costs: `mourning` under the parts of `cle`, those of `minder1`, and a user's own."""

from statistics import median
from time import process_time

import minder

ROUNDS = 7


class Mine(minder.Scheduler):
    """The law of `importance`, so that the life is the same."""

    def priority(self, motivator, now):
        return motivator.importance + motivator.urgency * (now - motivator.born) / 3_600_000


def plain(order):
    return minder.Architecture(
        filter="threshold",
        deliberative={"order": order, "planner": "look-up"},
        meta={"strategies": ["suppress", "norms"], "learning_rate": 0},
    )


def cost(architecture):
    start = process_time()
    minder.run("mourning", architecture, detail="measures")
    return process_time() - start


def main():
    minds = {"minder1's parts": plain("importance"), "your scheduler": plain(Mine), "cle": "cle"}
    rounds = [[cost(mind) for mind in minds.values()] for _ in range(ROUNDS)]
    for index, name in enumerate(minds):
        seconds = median(each[index] for each in rounds)
        ratio = median(each[index] / each[0] for each in rounds)
        print(f"{name:16} {seconds:.2f} s of CPU, {ratio:.2f} times the first")


if __name__ == "__main__":
    main()
