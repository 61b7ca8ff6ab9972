"""How often 95% intervals cover a known mean."""

import numpy as np
from scipy import stats

from minder.studies.statistics import estimate

SAMPLES = 2000
SEEDS = (6, 10, 30)
POPULATIONS = {
    "Normal": stats.norm(),
    "Exponential": stats.expon(),
    "Poisson, mean 1": stats.poisson(1),
    "Log-normal, sigma 1": stats.lognorm(1),
}


def coverage(population, seeds, rng):
    samples = population.rvs((SAMPLES, seeds), random_state=rng).astype(float)
    found = (estimate(sample) for sample in samples)
    # A sample with no spread has no interval, and is taken at its word.
    intervals = (each.interval or (each.mean, each.mean) for each in found)
    return sum(low <= population.mean() <= high for low, high in intervals) / SAMPLES


def main():
    rng = np.random.default_rng(1)
    print("| Values |", " | ".join(f"{seeds} seeds" for seeds in SEEDS), "|")
    print("|---" * (1 + len(SEEDS)) + "|")
    for name, population in POPULATIONS.items():
        shares = (f"{coverage(population, seeds, rng):.1%}" for seeds in SEEDS)
        print(f"| {name} |", " | ".join(shares), "|")


if __name__ == "__main__":
    main()
