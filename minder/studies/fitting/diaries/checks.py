"""Whether simulated diaries look like the real ones: person by person, and as a sample."""

from dataclasses import dataclass

import numpy as np

from minder.studies.fitting.diaries.answers import ReportedAnswers
from minder.studies.fitting.diaries.observing import Observer
from minder.studies.fitting.diaries.regression import FOLDS
from minder.studies.fitting.diaries.summaries import CHECKED, OF_AN_ITEM, names, summarise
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
    simulated: float
    simulated_lower: float
    simulated_upper: float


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
    real: np.ndarray,
    posteriors: np.ndarray,
    rng: np.random.Generator,
) -> list[PredictiveCheck]:
    """Each person is played by the life that is nearest to a draw from their posterior."""
    from sklearn.neighbors import NearestNeighbors

    lives = observer.lives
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
    simulated = summarise(observer.diaries(nearest, answers.of(people)))
    errors = np.median(simulated.reshape(_REPLICATES, len(chosen), -1), axis=1).std(axis=0)
    checks = []
    for place, name in enumerate(names(items)):
        if place >= len(OF_AN_ITEM) * len(items) or OF_AN_ITEM[place % len(OF_AN_ITEM)] in CHECKED:
            seen, made = (np.quantile(x[:, place], [0.5, 0.25, 0.75]) for x in (real, simulated))
            # The table is finite too, which errs about as much as the sample does.
            agrees = bool(abs(seen[0] - made[0]) <= 3 * np.sqrt(2) * errors[place] + 1e-9)
            checks.append(
                PredictiveCheck(lives.architecture, name, agrees, *seen.tolist(), *made.tolist())
            )
    return checks
