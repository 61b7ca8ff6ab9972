"""The vocabulary of a trace, and the pen that components write it with."""

from collections.abc import Iterable
from math import nan
from typing import Final, Literal

from librt.strings import write_f64_le, write_i32_le, write_i64_le
from mypy_extensions import i32, i64

from minder.core.journal import Journal

NO_EVENT: Final = -1
"""In place of an event's id: no cause, or no motivator."""

Kind = Literal[
    # The world
    "script", "happening", "meet", "cue", "bedtime", "sleep", "wake", "move", "note",
    # A step task
    "observe", "step", "episode", "inner",
    # The reactive layer
    "belief", "alarm", "generate", "rerate", "withdraw", "lapse", "habit", "predict", "surprise",
    # The filter and management
    "judge", "surface", "preempt", "adopt", "reject", "postpone", "schedule", "expand", "act",
    "outbid", "imagine", "devise", "revise", "satisfy", "fail",
    # Episodic memory
    "memorise", "recall", "relive", "wish",
    # Meta-management
    "threshold", "valence", "overload", "perturbance", "calm", "suppress", "release",
    "catch", "prime", "strategy", "reappraise", "hurry", "assess", "defer",
    # Threat
    "threat", "credence", "dread", "relief", "blow",
    # A theory of value that has no currency
    "signal",
    # The selective system and its graph
    "load", "deselect", "sink", "rise", "assume", "accept",
]  # fmt: skip
Relation = Literal["transfer", "substate", "link"]


class Recorder:
    """Writes the events of one layer of one agent. Each method returns the new event's id.

    Once compiled, an `i64` admits NumPy's whole numbers, which an `int` would refuse.
    """

    def __init__(self, journal: Journal, owner: int) -> None:
        self._journal: Final = journal
        self._owner: Final[i32] = owner

    def event(
        self,
        kind: Kind,
        subject: str | None,
        about: str | None,
        cause: i64,
        value: float = nan,
        motivator: i64 = NO_EVENT,
        detail: str | None = None,
        rate: float = nan,
    ) -> int:
        """`rate` is the urgency of a motivator, or the intensity of a valence."""
        return self._write(kind, subject, None, about, detail, cause, motivator, value, rate)

    def outbid(
        self,
        loser: str,
        winner: str,
        about: str | None,
        cause: i64,
        offer: float,
        motivator: i64,
        reason: str,
    ) -> int:
        return self._write("outbid", loser, winner, about, reason, cause, motivator, offer, nan)

    def relation(
        self,
        kind: Relation,
        subject: str,
        other: str | None,
        about: str | None,
        detail: str,
        cause: i64,
        amount: i64 = 0,
    ) -> int:
        """An event that names two things. For a transfer they are the source and the target."""
        return self._write(kind, subject, other, about, detail, cause, amount, nan, nan)

    def move(
        self,
        thing: str,
        sort: str,
        motion: Iterable[float],
        cause: i64 = NO_EVENT,
        radius: float = nan,
    ) -> int:
        """Its x and y, and its velocity in distance a second. The sort "gone" takes it away."""
        x, y, vx, vy = motion
        move = self.event("move", thing, None, cause, radius, NO_EVENT, sort)
        for number in [float(move), x, y, vx, vy]:
            write_f64_le(self._journal.motions, number)
        return move

    def _write(
        self,
        kind: str,
        subject: str | None,
        other: str | None,
        about: str | None,
        detail: str | None,
        cause: i64,
        whole: i64,
        value: float,
        rate: float,
    ) -> int:
        journal = self._journal
        timeline = journal.timeline
        write_i64_le(journal.time, timeline.now)
        write_i64_le(journal.cause, cause)
        write_i64_le(journal.whole, whole)
        write_i32_le(journal.owner, self._owner)
        journal.kind.add(kind)
        journal.subject.add(subject)
        journal.other.add(other)
        journal.about.add(about)
        journal.detail.add(detail)
        write_f64_le(journal.value, value)
        write_f64_le(journal.rate, rate)
        timeline.events += 1
        return timeline.events - 1
