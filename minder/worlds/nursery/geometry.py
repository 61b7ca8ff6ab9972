"""When things that move in straight lines meet. Times are in milliseconds from now."""

from dataclasses import dataclass
from math import hypot, inf, sqrt
from typing import Final

Point = tuple[float, float]
CLEARANCE: Final = 0.01
"""How far short of a barrier a thing stops, so that no rounding can carry it across."""


class Motion:
    def __init__(self, x: float, y: float, vx: float = 0.0, vy: float = 0.0, since: int = 0):
        self.x, self.y, self.vx, self.vy, self.since = x, y, vx, vy, since

    def at(self, now: float) -> Point:
        elapsed = now - self.since
        return self.x + self.vx * elapsed, self.y + self.vy * elapsed


@dataclass
class Box:
    """With no width or no height, it is a barrier."""

    west: float
    south: float
    east: float
    north: float

    @property
    def edges(self) -> tuple[float, float, float, float]:
        return self.west, self.south, self.east, self.north

    @property
    def centre(self) -> Point:
        return (self.west + self.east) / 2, (self.south + self.north) / 2

    def grown(self, margin: float) -> "Box":
        return Box(self.west - margin, self.south - margin, self.east + margin, self.north + margin)

    def centred(self, x: float, y: float) -> "Box":
        across, up = (self.east - self.west) / 2, (self.north - self.south) / 2
        return Box(x - across, y - up, x + across, y + up)

    def sides(self) -> list["Box"]:
        """West, south, east and north."""
        west, south, east, north = self.edges
        return [
            Box(west, south, west, north), Box(west, south, east, south),
            Box(east, south, east, north), Box(west, north, east, north),
        ]  # fmt: skip

    def gap(self, x: float, y: float) -> float:
        """The least margin by which it must grow to hold the point."""
        return max(max(self.west - x, x - self.east), max(self.south - y, y - self.north))

    def overlaps(self, other: "Box") -> bool:
        across = self.west <= other.east and other.west <= self.east
        return across and self.south <= other.north and other.south <= self.north


def until_edge(box: Box, x: float, y: float, vx: float, vy: float) -> float:
    """Until the point enters the box or, if it is inside, leaves."""
    across, up = _between(box.west, box.east, x, vx), _between(box.south, box.north, y, vy)
    enters, leaves = max(across[0], up[0]), min(across[1], up[1])
    if enters > leaves or leaves < 0:
        return inf
    return enters if enters > 0 else leaves


def _between(low: float, high: float, place: float, speed: float) -> tuple[float, float]:
    """From when until when it lies between the two, along one axis."""
    if not speed:
        return (-inf, inf) if low <= place <= high else (inf, -inf)
    one, other = (low - place) / speed, (high - place) / speed
    return min(one, other), max(one, other)


def until_barrier(barriers: list[Box], x: float, y: float, vx: float, vy: float) -> float:
    """Until it comes within the clearance of one that lies across its way."""
    soonest = inf
    for barrier in barriers:
        west, south, east, north = barrier.edges
        gap, closing, along, drift, low, high = (
            (west - x, vx, y, vy, south, north)
            if west == east
            else (south - y, vy, x, vx, west, east)
        )
        if (
            gap * closing > 0
            and low - CLEARANCE <= along + drift * gap / closing <= high + CLEARANCE
        ):
            soonest = min(soonest, max(0.0, abs(gap) - CLEARANCE) / abs(closing))
    return soonest


def until_circle(x: float, y: float, vx: float, vy: float, radius: float, inside: bool) -> float:
    """Until the point leaves a circle round the origin or, if it is not inside, enters."""
    speed, closing = vx * vx + vy * vy, x * vx + y * vy
    discriminant = closing * closing - speed * (x * x + y * y - radius * radius)
    if not speed or discriminant <= 0:
        return inf
    if inside:
        return max(0.0, (sqrt(discriminant) - closing) / speed)
    return max(0.0, (-sqrt(discriminant) - closing) / speed) if closing < 0 else inf


def until_caught(x: float, y: float, vx: float, vy: float, speed: float) -> float:
    """Until a faster pursuer at the origin can meet the point."""
    margin, closing = speed * speed - vx * vx - vy * vy, x * vx + y * vy
    return (closing + sqrt(closing * closing + margin * hypot(x, y) ** 2)) / margin
