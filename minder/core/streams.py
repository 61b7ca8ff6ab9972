"""Named random streams, so that no component's draws disturb another's."""

from collections.abc import Callable, Sequence
from math import log
from random import Random
from typing import TypeVar

T = TypeVar("T")

Draw = Callable[[], float]
"""Uniform on [0, 1). Python keeps `Random.random` alone the same from version to version."""


def stream(seed: int, *name: str) -> Draw:
    # A text seed goes through SHA-512, never through the salted `hash`.
    return Random("\0".join((str(seed), *name))).random


def exponential(draw: Draw, mean: float) -> float:
    return -mean * log(1.0 - draw())


def pick(draw: Draw, options: Sequence[T]) -> T:
    return options[int(draw() * len(options))]
