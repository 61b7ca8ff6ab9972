"""The course of a loss for several bonds: python -m tests.benchmarks.bonds [FIRST_SEED]"""

import sys

from tests.cohort import course

BONDS = [
    ("1y", 0.8, "1/d", "cle"),
    ("1y", 1.0, "24/d", "cle"),
    ("1y", 1.0, "6/d", "cle"),
    ("2y", 1.0, "6/d", "cle"),
    ("5y", 1.0, "6/d", "cle"),
    ("20y", 1.0, "6/d", "cle"),
    ("2y", 0.0, "6/d", "cle"),
    ("2y", 1.0, "6/d", "minder1"),
]
COLUMNS = [
    "Bond", "Before", "Week 1", "Task", "Year 2", "Goals in month 2", "Net CUE in year 1",
    "Plateau",
]  # fmt: skip


def main():
    first = int(sys.argv[1]) if len(sys.argv) > 1 else 0
    print("|", " | ".join(COLUMNS), "|")
    print("|---" * len(COLUMNS) + "|")
    for bond, reward, contact, architecture in BONDS:
        days = int(bond.removesuffix("y")) * 365
        mean = course(days, reward, contact, architecture, seeds=range(first, first + 20))
        early, late = mean["valence", "months 1-3"], mean["valence", "months 4-6"]
        cells = [
            f"{bond}, reward {reward:g}, {contact}, `{architecture}`",
            *(f"{mean['surfacings', name]:.1f}" for name in ("before", "week 1", "task", "year 2")),
            f"{mean['goals', 'month 2'] / mean['goals', 'before'] - 1:+.0%}",
            f"{mean['cue_flow', 'year 1'] * 365:+,.0f}",
            f"{late / early:.0%}" if early is not None and early < -1 else "no pain",
        ]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
