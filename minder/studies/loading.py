"""Reads a study, and finds its faults before any run starts."""

from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from minder.running.catalogue import (
    ARCHITECTURES,
    SHELVES,
    Reference,
    Resolved,
    resolve_architecture,
    resolve_scenario,
)
from minder.running.pairing import require_fit
from minder.spec.errors import InputError, Key, dotted, unknown
from minder.spec.files import Layer, Shelf
from minder.spec.settings import split_path
from minder.spec.units import format_offset
from minder.spec.validation import author, validated
from minder.studies.claims import condition_of
from minder.studies.design import Cell, Design
from minder.studies.observations import Observations
from minder.studies.probes import Probe, Unmeasurable
from minder.studies.robustness import latin_hypercube
from minder.studies.sensitivity import sample
from minder.studies.specification import Curve, Study
from minder.studies.variation import Dial
from minder.worlds.scenario import Scenario

STUDIES = Shelf("study", ARCHITECTURES / "studies")
RESERVED = ("run", "scenario", "architecture", "ablation", "seed", "events", "error", "settings")
_SERIES_COLUMNS = ("measure", "start", "end", "value")
_SAMPLE_COLUMNS = ("day", "time", "answered")
# Checking a condition takes milliseconds, so a vast factor is checked by a sample of its levels.
_MOST_CHECKED = 300


def load_design(reference: Reference | Study, **overrides: Any) -> Design:
    """`overrides` replace keys of the study, unless they are None."""
    if isinstance(reference, Study):
        layers = [Layer("study", reference.table())]
    elif isinstance(reference, str | Path):
        layers = STUDIES.layers(reference)
    else:
        raise InputError(f"a study is a name, a path or a Study, not a {type(reference).__name__}")
    origin = layers[-1].origin
    given = {key: value for key, value in overrides.items() if value is not None}
    study = validated(Study, [*layers, Layer("options", given)] if given else layers)

    def resolved(kind: str, names: list[str], resolve: Any) -> Iterator[Resolved[Any]]:
        layer = author(layers, (f"{kind}s",))
        for name in names:
            beside = layer.path.parent if layer.path else Path()
            # A copy of a bundled study still finds the files in the folders that come with it.
            if name in _companions() and not (beside / name).exists():
                beside = STUDIES.folder
            try:
                path = SHELVES[kind].find(name, beside)
            except InputError as error:
                raise InputError(f"{layer.origin}: {kind}s: {error}") from None
            yield resolve(path, {})

    scenarios = list(resolved("scenario", study.scenarios, resolve_scenario))
    architectures = list(resolved("architecture", study.architectures, resolve_architecture))
    design = Design(Path(origin).stem, origin, study, scenarios, architectures)
    if study.curve is not None:
        layer = author(layers, ("curve", "data"))
        with design.blame(("curve",)):
            _observe(design, study.curve, layer.path.parent if layer.path else Path())
    return prepared(design)


def data_file(name: str | Path, beside: Path = Path()) -> Path:
    """A bundled name, or a path."""
    bundled = {path.stem: path for path in STUDIES.folder.glob("*.csv")}
    return bundled.get(str(name), beside / name)


def _companions() -> set[str]:
    paths = STUDIES.folder.glob("*/*.toml")
    return {path.relative_to(STUDIES.folder).as_posix() for path in paths}


def _observe(design: Design, curve: Curve, beside: Path) -> None:
    """Add a probe for each row of the curve's data."""
    data = Observations(data_file(curve.data, beside), None)
    data.keep_within(curve.window)
    life = design.job(0).specifications()[0]
    for row in data.rows:
        if row.window is None or row.error is None:
            raise data.fault(row.line, "a curve needs `from`, `to` and a standard error")
        table = curve.model_dump(include={"measure", "about", "subject", "mind", "since"})
        table["window"] = [format_offset(time) for time in row.window]
        probe = validated(Probe, [Layer(f"{data.path}: line {row.line}", table)])
        try:
            probe.queries(life)
        except InputError as error:
            raise data.fault(row.line, error) from None
        name = f"curve.{len(design.observed) + 1}"
        design.probes[name], design.observed[name] = probe, row


def prepared(design: Design) -> Design:
    study = design.study
    _check_columns(design)
    _check_overlaps(design)
    baseline = (0,) * len(design.axes)
    for path, (dial, numbers) in design.traits.items():
        extremes = np.unique(numbers) if dial.choices else (numbers.min(), numbers.max())
        with design.blame(("population", path)):
            for number in extremes:
                design.job_at(0, baseline, 0, {path: dial.setting(float(number))}).specifications()
    _check_conditions(design)
    for key, table in (("sensitivity", study.sensitivity), ("fit", study.fit)):
        for dial in design.dials_for(table.ranges) if table else ():
            with design.blame((key, "ranges", dial.path)):
                _check_ends(design, dial)
    if (plan := study.robustness) is not None:
        for path in dict.fromkeys(plan.parameters):
            with design.blame(("robustness", "parameters", path)):
                design.dials.append(design.dial_around(path, plan.factor))
                _check_ends(design, design.dials[-1])
        design.points = latin_hypercube(plan.points, len(design.dials), study.first_seed)
    for name, rule in study.classes.items():
        for measure in rule.keys() - design.measured:
            with design.blame(("classes", name)):
                raise InputError(unknown("measure", measure, design.measured))
    for index, claim in enumerate(study.claims):
        with design.blame(("claims", index)):
            condition_of(design, claim)
    if study.sensitivity is not None:
        design.dials = design.dials_for(study.sensitivity.ranges)
        design.points = sample(study.sensitivity, study.first_seed)
    return design


def _check_ends(design: Design, dial: Dial) -> None:
    for end in (dial.low, dial.high):
        design.job_at(
            0, (0,) * len(design.axes), 0, {dial.path: dial.setting(end)}
        ).specifications()


def _check_columns(design: Design) -> None:
    study = design.study
    items = list(study.sampling.items) if study.sampling else []
    fixed = [*RESERVED, *["class"] * bool(study.classes), *["point"] * bool(study.robustness)]
    summaries = design.measured[len(design.probes) :]
    sampled = [*_SAMPLE_COLUMNS] if items else []
    for key, names, taken in (
        (("factors",), study.factors, [*fixed, *design.columns, *_SERIES_COLUMNS, *sampled]),
        (("measures",), study.measures, [*fixed, *summaries]),
        (("classes",), study.classes, design.measured),
        (("sampling", "items"), items, [*fixed, *study.factors, *sampled]),
    ):
        for name in set(names) & set(taken):
            with design.blame((*key, name)):
                raise InputError("another column of the results has this name; choose another")


def _check_overlaps(design: Design) -> None:
    """If two things set one parameter, a column would name a value that the run never had."""
    study = design.study
    ranged = study.sensitivity or study.fit
    claims: list[tuple[Key, Any]] = [(("population",), study.population)]
    claims += [(("ranges",), ranged.ranges if ranged else ())]
    if study.robustness is not None:
        for path in study.robustness.parameters:
            if split_path(path) in map(split_path, (*study.population, *study.factors)):
                with design.blame(("robustness", "parameters")):
                    raise InputError(f"{path} is already varied")
    claims += [
        (axis.key, {path for level in axis.levels for path in level.settings})
        for axis in design.axes
    ]
    owners: dict[Key, tuple[Key, str]] = {}
    for key, paths in claims:
        parts = {split_path(path): path for path in sorted(paths)}
        for mine, (theirs, (owner, other)) in product(parts, owners.items()):
            if mine[: len(theirs)] == theirs[: len(mine)]:
                with design.blame(key):
                    raise InputError(f"{other} is already varied under {dotted(owner)}")
        owners |= {mine: (key, path) for mine, path in parts.items()}


def _conditions(design: Design) -> Iterator[tuple[Key, Cell]]:
    """Each level of each axis, with the other axes at their baselines."""
    baseline = [0] * len(design.axes)
    for place, axis in enumerate(design.axes):
        last = len(axis.levels) - 1
        for level in sorted({*range(0, last, 1 + last // _MOST_CHECKED), last}):
            named = axis.key == ("ablations",) or axis.name not in axis.levels[level].settings
            key = (*axis.key, str(axis.levels[level].label)) if named else axis.key
            yield key, (*baseline[:place], level, *baseline[place + 1 :])


def _check_conditions(design: Design) -> None:
    lives = []
    for key, cell in _conditions(design):
        with design.blame(key):
            lives.append(design.job_at(0, cell, 0, {}).specifications()[0])
    for world, build in product(*map(range, design.shape[:2])):
        with design.blame(("architectures",)):
            job = design.job_at(0, (world, build, *[0] * (len(design.axes) - 2)), 0, {})
            require_fit(*job.specifications(), design.architectures[build].name)
    for name, probe in design.probes.items():
        with design.blame(("measures", name)):
            _require_somewhere(probe.queries, lives)
    if (sampling := design.study.sampling) is not None:
        with design.blame(("sampling",)):
            _require_somewhere(lambda life: sampling.schedule(life, 0), lives)
    with design.blame(("series",)):
        for life in lives:
            design.series.queries(life)


def _require_somewhere(plan: Callable[[Scenario], object], lives: list[Scenario]) -> None:
    misses = []
    for life in lives:
        try:
            plan(life)
        except Unmeasurable as miss:
            misses.append(miss)
    if len(misses) == len(lives):
        raise misses[0]
