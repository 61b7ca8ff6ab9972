"""Turns a study into numbered runs, without ever listing them all."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import product
from math import prod
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from minder.running.architecture import Architecture
from minder.running.catalogue import Resolved, with_settings
from minder.running.idle.report import Ignored
from minder.spec.errors import InputError, Key, dotted
from minder.spec.plugins import carried
from minder.spec.settings import split_path
from minder.studies.design.axes import Cell, axes_of
from minder.studies.design.job import Job
from minder.studies.design.observations import Observation
from minder.studies.design.overlaps import refuse_overlaps
from minder.studies.design.past import PastJob, namings, seed_of_past
from minder.studies.design.population import shares
from minder.studies.design.probes import standard_probes, standard_series
from minder.studies.design.sensitivity import sample
from minder.studies.design.specification import Study
from minder.studies.design.variation import Dial, Range, Unit, latin_hypercube, to_number, unit_of
from minder.studies.statistics import FEWEST_SEEDS
from minder.worlds.scenario import Scenario

MOST_RUNS = 1_000_000
MOST_VALUES = 50_000_000


class Design:
    """Runs are ordered by scenario, architecture, each factor, ablation, point, and last seed."""

    def __init__(
        self,
        name: str,
        origin: str,
        study: Study,
        scenarios: list[Resolved[Scenario]],
        architectures: list[Resolved[Architecture]],
    ) -> None:
        self._identity = uuid4()
        self.name = name
        self.origin = origin
        self.study = study
        self.scenarios = scenarios
        self.architectures = architectures
        self.axes = axes_of(study, scenarios, architectures)
        self.shape = tuple(len(axis.levels) for axis in self.axes)
        sampled = study.sensitivity or study.robustness
        self.point_count = sampled.points if sampled else 1
        self.group = next(iter(study.group), name)
        # In a fit to a diary, each trial is one life.
        count = study.fit.trials if study.fit and study.fit.is_of_diary else study.seeds
        self.seeds = range(study.first_seed, study.first_seed + count)
        self._namings: dict[Cell, list[dict[str, Any]]] = {}
        self.past_seeds = range(0)
        if (past := study.past) is not None:
            first = study.first_seed if past.first_seed is None else past.first_seed
            self.past_seeds = range(first, first + past.minds)
        self._refuse_the_absurd()
        self.shared_pasts: np.ndarray | None = None
        """The number of each life's past, by seed, if any lives share one."""
        if 0 < len(self.past_seeds) < count:
            self.shared_pasts = np.arange(count) % len(self.past_seeds)
        # Before the baseline is built, which an overlap could break in a way that hides the cause.
        refuse_overlaps(study, self.axes, self.blame)

        self.baseline: Cell = (0,) * len(self.axes)
        self.dials: list[Dial] = []
        self.lacking: list[set[str]] = [set() for _ in architectures]
        """For each architecture of a fit, the ranges whose parameters only its rivals have."""
        self.observed: dict[str, Observation] = {}
        """The rows of the study's curve, by the name of the probe that answers each."""
        self.curve_file: Path | None = None
        with self.blame(("settings",)):
            bases = [self.specified((index, *self.baseline[1:])) for index in range(len(scenarios))]
        self._tables = {"scenario": bases[0][0].table(), "architecture": bases[0][1].table()}
        self.traits = {
            path: Dial(path, self._unit(path, trait.unit), choices=trait.values or [])
            for path, trait in study.population.items()
        }
        self.bases = lives = [scenario for scenario, _ in bases]
        """Each scenario, as it is in its baseline."""
        self.ignored: list[Ignored] = []
        self.probes, self.series = dict(study.measures) or standard_probes(lives), study.series
        if self.series.measures is None:
            self.series = self.series.model_copy(update={"measures": standard_series(lives)})

    # Sampling needs SciPy, which is slow to import, so it waits until a run needs its result.

    @cached_property
    def points(self) -> np.ndarray:
        """Where each point lies in the unit cube of `dials`."""
        study = self.study
        if study.sensitivity is not None:
            return sample(study.sensitivity, study.first_seed)
        if study.robustness is not None:
            return latin_hypercube(self.point_count, len(self.dials), study.first_seed)
        return np.empty((1, 0))

    @cached_property
    def draws(self) -> dict[str, np.ndarray]:
        """Each trait's number, by seed."""
        study, draws, minds = self.study, {}, len(self.past_seeds) or 1
        old = [path for path in study.population if study.past and path in study.past.traits]
        new = [path for path in study.population if path not in old]
        drawn = dict(zip(new, shares(new, self.seeds, study.balanced, minds), strict=True))
        seeds = [seed_of_past(seed) for seed in self.past_seeds]
        for path, its in zip(old, shares(old, seeds, study.balanced), strict=True):
            drawn[path] = [its[life % minds] for life in range(len(self.seeds))]
        for path, trait in study.population.items():
            draws[path] = np.array(trait.quantiles(drawn[path]))
            if not np.isfinite(draws[path]).all():
                with self.blame(("population", path)):
                    raise InputError("next to none of the distribution lies within its limits")
        return draws

    def __len__(self) -> int:
        return prod(self.shape) * self.point_count * len(self.seeds)

    @property
    def measured(self) -> list[str]:
        """The names of the values that a run gives."""
        return [*self.probes, *(self.study.sampling.columns() if self.study.sampling else ())]

    @property
    def columns(self) -> list[str]:
        return [*self.measured, *self.study.classes]

    def classed(self, measures: Sequence[float | None]) -> list[float | None]:
        """For each class, 1 if the run is in it and 0 if not. None if a measure is missing."""
        classes, values = self.study.classes, dict(zip(self.measured, measures, strict=True))
        if all(value is None for value in measures):
            return [None] * len(classes)
        for name, rule in classes.items():
            asked = [(bound, values[measure]) for measure, bound in rule.items()]
            if all(value is None or bound.admits(value) for bound, value in asked):
                known = all(value is not None for _, value in asked)
                return [float(other == name) if known else None for other in classes]
        return [0.0] * len(classes)

    @property
    def numeric_traits(self) -> list[str]:
        return [path for path, dial in self.traits.items() if not dial.choices]

    def variables(self, values: np.ndarray) -> dict[str, np.ndarray]:
        """One condition's columns, and the traits that are numbers, each by seed."""
        traits = {path: self.draws[path] for path in self.numeric_traits}
        return dict(zip(self.columns, values.T, strict=True)) | traits

    def shortfall(self, n: int) -> str | None:
        """Why values from this many seeds can settle nothing."""
        # Dropping the seeds that gave no value could favour a claim.
        if n < len(self.seeds):
            return f"no value on {len(self.seeds) - n} of {len(self.seeds)} seeds"
        if self.shared_pasts is not None and len(self.past_seeds) < FEWEST_SEEDS:
            return f"too few pasts; it needs {FEWEST_SEEDS}"
        return f"too few seeds; it needs {FEWEST_SEEDS}" if n < FEWEST_SEEDS else None

    def _refuse_the_absurd(self) -> None:
        study = self.study
        sizes = {f"{axis.name} levels": len(axis.levels) for axis in self.axes}
        sizes |= {"points": self.point_count, "seeds": len(self.seeds)}
        if study.fit is not None and not study.fit.is_of_diary:
            sizes["trials and recoveries"] = study.fit.trials + study.fit.recoveries + 1
        if (runs := prod(sizes.values())) > MOST_RUNS:
            parts = " x ".join(f"{size:,} {name}" for name, size in sizes.items() if size > 1)
            raise InputError(
                f"{self.origin}: the design has {runs:,} runs ({parts}); the limit is {MOST_RUNS:,}"
            )

        if runs * len(study.measures) > MOST_VALUES:
            raise InputError(
                f"{self.origin}: the design has {runs:,} runs of {len(study.measures)} measures; "
                f"the limit is {MOST_VALUES:,} values"
            )

    def dials_for(self, ranges: dict[str, Range], geometric: bool = False) -> list[Dial]:
        return [
            Dial(
                path, self._unit(path, unit_of(low)), to_number(low), to_number(high), [], geometric
            )
            for path, (low, high) in ranges.items()
        ]

    def dial_around(self, path: str, factor: float) -> Dial:
        value = self._value(path)
        try:
            middle = to_number(value)
        except ValueError:
            raise InputError("is not a parameter with a number, a duration or a rate") from None
        if middle == 0:
            raise InputError("is zero, so it cannot be scaled")
        unit = self._unit(path, unit_of(value))
        return Dial(path, unit, middle / factor, middle * factor, geometric=True)

    def _value(self, path: str) -> Any:
        return _value_in(self._tables, path)

    def has(self, cell: Cell, path: str) -> bool:
        """Whether a condition has a value for that parameter."""
        scenario, architecture = (spec.table() for spec in self.specified(cell))
        return _value_in({"scenario": scenario, "architecture": architecture}, path) is not None

    def _unit(self, path: str, written: Unit) -> Unit:
        value = self._value(path)
        for rival in self.architectures[1:] if value is None and self.study.fit else ():
            value = value or _value_in({"architecture": rival.spec.table()}, path)
        return "whole" if type(value) is int else written

    def cells(self) -> Iterator[Cell]:
        return product(*map(range, self.shape))

    def locate(self, index: int) -> tuple[Cell, int, int]:
        """A run's condition, its point, and which of the seeds it has."""
        sizes = (*self.shape, self.point_count, len(self.seeds))
        *cell, point, life = map(int, np.unravel_index(index, sizes))
        return tuple(cell), point, life

    def job(self, index: int) -> Job:
        cell, point, life = self.locate(index)
        return self.job_at(index, cell, life, self.settings_at(self.points[point]))

    def settings_at(self, point: np.ndarray) -> dict[str, Any]:
        return {d.path: d.setting(d.at(share)) for d, share in zip(self.dials, point, strict=True)}

    def job_at(self, index: int, cell: Cell, life: int, settings_at: dict[str, Any]) -> Job:
        traits = {path: self.traits[path].setting(x) for path, x in self._drawn(life).items()}
        scenario, architecture = self.scenarios[cell[0]].spec, self.architectures[cell[1]].spec
        past = self.growth(cell, life, traits | settings_at) if self.study.past else None
        return Job(
            index, scenario, architecture, self._settings(cell, traits | settings_at),
            self.seeds[life], list(self.probes.values()), self.series, self.study.sampling,
            f"{self._identity} {cell}", past=past,
        )  # fmt: skip

    def growth(self, cell: Cell, life: int, varied: dict[str, Any]) -> PastJob:
        """The past of a life that has those settings for its traits and dials."""
        study, number = self.study, life % len(self.past_seeds)
        assert study.past is not None
        own = study.population.keys() - study.past.traits
        shared = {path: value for path, value in self._had(cell, varied).items() if path not in own}
        if cell not in self._namings:
            self._namings[cell] = namings(self.specified(cell)[0])
        varied = shared | self._levels(cell)
        settings = study.past.shaped_by(study.settings, varied, self._namings[cell])
        scenario, architecture = self.scenarios[cell[0]].spec, self.architectures[cell[1]].spec
        seed = seed_of_past(self.past_seeds[number])
        return PastJob(number, scenario, architecture, dict(carried(settings)), seed)

    def specified(
        self, cell: Cell, varied: dict[str, Any] | None = None
    ) -> tuple[Scenario, Architecture]:
        """A condition as it would run, with those settings for its traits and dials."""
        scenario, architecture = self.scenarios[cell[0]].spec, self.architectures[cell[1]].spec
        return with_settings(scenario, architecture, self._settings(cell, varied or {}))

    def _settings(self, cell: Cell, varied: dict[str, Any]) -> dict[str, Any]:
        return dict(carried(self.study.settings | self._had(cell, varied) | self._levels(cell)))

    def _had(self, cell: Cell, varied: dict[str, Any]) -> dict[str, Any]:
        return {path: value for path, value in varied.items() if path not in self.lacking[cell[1]]}

    def _levels(self, cell: Cell) -> dict[str, Any]:
        settings: dict[str, Any] = {}
        for axis, level in zip(self.axes, cell, strict=True):
            settings |= axis.levels[level].settings
        return settings

    def _drawn(self, life: int) -> dict[str, float]:
        return {path: float(numbers[life]) for path, numbers in self.draws.items()}

    def condition(self, cell: Cell) -> dict[str, Any]:
        return {a.name: a.levels[level].label for a, level in zip(self.axes, cell, strict=True)}

    def labels(self, index: int) -> dict[str, Any]:
        """The columns that say which run this is."""
        cell, point, life = self.locate(index)
        labels = {"run": index, **self.condition(cell)}
        if self.study.robustness is not None:
            labels["point"] = point
        for dial, share in zip(self.dials, self.points[point], strict=True):
            labels[dial.path] = dial.label(dial.at(share))
        labels["seed"] = self.seeds[life]
        if self.past_seeds:
            labels["past"] = life % len(self.past_seeds)
        return labels | {path: self.traits[path].label(x) for path, x in self._drawn(life).items()}

    @contextmanager
    def blame(self, key: Key) -> Iterator[None]:
        """Say which of the study's keys a fault comes from."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.origin}: {dotted(key)}: {error}") from None


def _value_in(value: Any, path: str) -> Any:
    for part in split_path(path):
        if isinstance(value, list):
            value = {str(index): entry for index, entry in enumerate(value)}
        value = value.get(part) if isinstance(value, dict) else None
    return value
