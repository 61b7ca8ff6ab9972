"""The course of a loss, as a mean over seeds."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from statistics import fmean

import minder

WINDOWS = {
    "before": (-30, 0),
    "week 1": (0, 7),
    "before task": (7, 10),
    "task": (10, 12),
    "after task": (12, 15),
    "month 2": (30, 60),
    "months 1-3": (0, 91),
    "months 4-6": (91, 182),
    "year 1": (0, 365),
    "year 2": (365, 730),
}
MEASURES = {"surfacings": "x", "goals": None, "goal_delay": None, "cue_flow": None, "valence": None}


def one_life(bond, reward, contact, architecture, after, seed):
    wanted = [
        (measure, name)
        for measure in MEASURES
        for name, (_, end) in WINDOWS.items()
        if end <= after
    ]
    scenario = minder.Scenario(
        duration=f"{bond + after}d",
        figures={"x": {"reward": reward, "contact": contact}},
        script=[
            {"at": f"{bond}d", "event": "loss", "who": "x"},
            {"at": f"{bond + 10}d", "event": "task", "importance": 0.9, "lasts": "2d"},
        ],
        # Expectations are the way to have windows measured without keeping a trace.
        expect=[
            {
                "measure": measure,
                "about": MEASURES[measure],
                "window": [f"{bond + day}d" for day in WINDOWS[name]],
                "at_least": 0,
            }
            for measure, name in wanted
        ],
    )
    verdicts = minder.run(scenario, architecture, seed=seed, detail="measures").expectations
    return {key: verdict.measured for key, verdict in zip(wanted, verdicts, strict=True)}


def course(bond, reward, contact, architecture="cle", after=730, seeds=range(20)):
    """Means by (measure, window), for a bond of so many days."""
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        lives = list(pool.map(partial(one_life, bond, reward, contact, architecture, after), seeds))
    return {
        key: None if lives[0][key] is None else fmean(life[key] for life in lives)
        for key in lives[0]
    }
