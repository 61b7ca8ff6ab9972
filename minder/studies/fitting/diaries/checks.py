"""Whether simulated diaries look like the real ones: person by person, and as a sample."""

from dataclasses import dataclass

import numpy as np

from minder.studies.fitting.diaries.answers import ReportedAnswers
from minder.studies.fitting.diaries.observing import Observer
from minder.studies.fitting.diaries.regression import FOLDS
from minder.studies.fitting.diaries.summaries import checked, measured
from minder.studies.fitting.posterior import SHARES

UNLIKE = 0.01
"""The share of the model's own people who would be flagged."""
_NEIGHBOURS = 5
_REPLICATES = 40
_MOST_REPLICATED = 200
_MOST_ANSWERS = 25_000


@dataclass(frozen=True)
class PredictiveCheck:
    """A summary's median and quartiles among real people, and among their fitted likenesses."""

    architecture: str
    summary: str
    agrees: bool
    """Whether the medians are within three standard errors of each other."""
    observed: float
    observed_lower: float
    observed_upper: float
    simulated: float | None
    """None if no simulated diary has it, as when their answers never vary."""
    simulated_lower: float | None
    simulated_upper: float | None


def resemblance(
    real: np.ndarray, simulated: np.ndarray, lives: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """By person: the share of simulated diaries that are as odd, and the oddest summary.

    A diary is odd for lying far from its nearest neighbours, or far out on one summary. The last
    column is the logarithm of the number of answers: short diaries are judged among short ones.
    """
    from sklearn.neighbors import NearestNeighbors

    middle, spread = simulated.mean(axis=0), simulated.std(axis=0) + 1e-9
    lengths = real[:, -1], simulated[:, -1]
    real, simulated = (((each - middle) / spread)[:, :-1] for each in (real, simulated))
    apart = np.empty(len(real)), np.empty(len(simulated))
    for fold in range(FOLDS):
        own = lives % FOLDS == fold
        others = NearestNeighbors(n_neighbors=_NEIGHBOURS).fit(simulated[~own])
        apart[1][own] = others.kneighbors(simulated[own])[0].mean(axis=1)
    apart[0][:] = others.kneighbors(real)[0].mean(axis=1)
    furthest = abs(real).max(axis=1), abs(simulated).max(axis=1)

    edges = np.unique(np.quantile(lengths[1], [0.15, 0.5]))
    bands, share = [np.searchsorted(edges, each) for each in lengths], np.ones(len(real))
    for band in np.unique(bands[0]):
        people, peers = bands[0] == band, bands[1] == band
        if peers.sum() < 4 / UNLIKE:
            peers[:] = True
        for theirs, usual in (apart, furthest):
            odder = peers.sum() - np.searchsorted(np.sort(usual[peers]), theirs[people])
            # Doubled, since there are two ways to be odd.
            share[people] = np.minimum(share[people], 2 * (odder + 1) / (peers.sum() + 1))
    return share, abs(real).argmax(axis=1)


def predictive_checks(
    observer: Observer,
    items: list[str],
    answers: ReportedAnswers,
    posteriors: np.ndarray,
    rng: np.random.Generator,
) -> list[PredictiveCheck]:
    """Each person is played by the life that is nearest to a draw from their posterior.

    A summary counts only for the diaries that have it. One that no real diary has gets no check.
    """
    from sklearn.neighbors import NearestNeighbors

    lives, real = observer.lives, measured(answers)
    most = int(np.clip(_MOST_ANSWERS / answers.counts.mean(), 20, _MOST_REPLICATED))
    chosen = rng.permutation(len(real))[:most]
    people, dials = np.tile(chosen, _REPLICATES), np.arange(len(lives.dials))
    if len(dials):
        picks = rng.integers(len(SHARES), size=(len(people), len(dials)))
        widths = posteriors.std(axis=2).mean(axis=0) + 0.01
        table = NearestNeighbors(n_neighbors=1).fit(lives.points / widths)
        nearest = table.kneighbors(posteriors[people[:, None], dials, picks] / widths)[1][:, 0]
    else:
        nearest = rng.integers(len(lives.points), size=len(people))
    simulated = measured(observer.diaries(nearest, answers.of(people)))
    checks = []
    for name, place in checked(items).items():
        if not (seen := _quartiles(real[:, place])):
            continue
        agrees, made = False, _quartiles(simulated[:, place])
        if made:
            samples = map(_quartiles, simulated[:, place].reshape(_REPLICATES, -1))
            error = np.std([sample[0] for sample in samples if sample])
            # The table is finite too, which errs about as much as the sample does.
            agrees = bool(abs(seen[0] - made[0]) <= 3 * np.sqrt(2) * error + 1e-9)
        fitted = made or (None, None, None)
        checks.append(PredictiveCheck(lives.architecture, name, agrees, *seen, *fitted))
    return checks


def _quartiles(values: np.ndarray) -> tuple[float, float, float] | None:
    """The median first."""
    if not len(given := values[~np.isnan(values)]):
        return None
    median, lower, upper = np.quantile(given, [0.5, 0.25, 0.75]).tolist()
    return median, lower, upper
