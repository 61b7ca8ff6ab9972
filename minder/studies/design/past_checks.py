"""Finds the faults of a study's [past] before any mind is grown."""

from itertools import product
from typing import Any

from minder.running.catalogue import cast
from minder.running.idle.keys import in_all
from minder.running.idle.report import idle_keys, refuse_idle
from minder.running.runner import start
from minder.spec.errors import InputError, unknown
from minder.studies.design.numbered_runs import Design
from minder.studies.design.past import OF_THE_LIFE, Past, under
from minder.worlds.habitat import Habitat


def check_past(design: Design, past: Past, traits: dict[str, Any]) -> None:
    """`traits` is one setting of the population's."""
    _check_paths(design, past)
    idle = []
    for world, build in product(*map(range, design.shape[:2])):
        cell = (world, build, *design.baseline[2:])
        with design.blame(("past",)):
            if not isinstance(design.scenarios[world].spec, Habitat):
                raise InputError("only a mind has one, and a step task has none; use `learnt`")
            pair = design.growth(cell, 0, traits).specified()
            for name, own in cast(*pair).items():
                if own.learnt is not None and own.learnt != pair[1].learnt:
                    raise InputError(f"minds.{name} has a `learnt` of its own to start from")
            start(*pair, 0)
        idle.append(idle_keys(*pair))
    with design.blame(("past", "settings")):
        refuse_idle(past.settings, in_all(idle))


def _check_paths(design: Design, past: Past) -> None:
    study = design.study
    for path in past.traits:
        with design.blame(("past", "traits")):
            if path not in study.population:
                raise InputError(unknown("trait", path, study.population))
            if under(path, (*past.later, *OF_THE_LIFE)):
                raise InputError(f"{path} takes effect only once the past is over")
            if under(path, past.settings):
                raise InputError(f"the past has its own {path}, so no draw would reach it")
    ranged = study.sensitivity or study.fit
    varied = [path for axis in design.axes for level in axis.levels for path in level.settings]
    varied += [*(ranged.ranges if ranged else ())]
    varied += study.robustness.parameters if study.robustness else ()
    for path in past.later:
        if not any(under(each, [path]) for each in varied):
            with design.blame(("past", "later")):
                raise InputError(f"no factor, ablation or range sets {path}")
    for path in past.settings:
        if under(path, ["scenario.duration"]):
            with design.blame(("past", "settings", path)):
                raise InputError("give it as past.duration")
