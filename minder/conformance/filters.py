"""What the mind takes on trust from a filter, so as to ask it seldom.

Each function is given a mind that has yet to live, and notes in `faults` what it finds amiss.
"""

from collections.abc import Hashable
from math import isclose

from simpy.events import ProcessGenerator

from minder.mind.mind import Mind
from minder.mind.parts.view import MotivatorView
from minder.spec.units import MINUTE, format_duration

# The mind rounds a crossing up to its next tick.
_GRACE = 2


def ask_too_often(mind: Mind) -> None:
    """Have every question of a threshold put for all that wait, as it might have been."""
    filter = mind.parts.filter
    threshold = filter.threshold

    def asked(motivator: MotivatorView, now: int) -> float:
        for each in filter.attention.waiting:
            threshold(each, now)
        return threshold(motivator, now)

    setattr(filter, "threshold", asked)  # noqa: B010


def watch_groups(mind: Mind, faults: dict[str, str]) -> None:
    """A motivator is in the group that was last given for it, whatever would be given now."""
    filter = mind.parts.filter
    threshold, group = filter.threshold, filter.group
    groups: dict[int, Hashable] = {}

    def grouped(motivator: MotivatorView) -> Hashable:
        groups[motivator.id] = group(motivator)
        return groups[motivator.id]

    def asked(motivator: MotivatorView, now: int) -> float:
        firsts: dict[Hashable, tuple[MotivatorView, float]] = {}
        for each in filter.attention.waiting:
            if each.id in groups:
                needs = threshold(each, now)
                first, theirs = firsts.setdefault(groups[each.id], (each, needs))
                if not isclose(needs, theirs, abs_tol=1e-9):
                    faults.setdefault(
                        "group",
                        f"at {format_duration(now)}, {first.name} and {each.name} are both in the "
                        f"group {groups[each.id]!r}, and face {theirs:.3g} and {needs:.3g}",
                    )
        return threshold(motivator, now)

    setattr(filter, "group", grouped)  # noqa: B010
    setattr(filter, "threshold", asked)  # noqa: B010


def watch_resting(mind: Mind, faults: dict[str, str]) -> None:
    """Go on asking a filter that has said that there is no need to."""
    filter = mind.parts.filter
    threshold, discriminates = filter.threshold, filter.discriminates
    resting = False

    def overruled() -> bool:
        nonlocal resting
        resting = not discriminates()
        return True

    def asked(motivator: MotivatorView, now: int) -> float:
        needs, level = threshold(motivator, now), filter.attention.level
        if resting and not isclose(max(0.0, needs), level, abs_tol=1e-9):
            faults.setdefault(
                "discriminates",
                f"at {format_duration(now)}, `discriminates` last gave False, and yet "
                f"{motivator.name} faces {needs:.3g} where the mind's threshold is {level:.3g}",
            )
        return needs

    setattr(filter, "discriminates", overruled)  # noqa: B010
    setattr(filter, "threshold", asked)  # noqa: B010
    mind.attention.use(filter)


def watch_waiting(mind: Mind, capacity: int, faults: dict[str, str]) -> None:
    """Poll for a motivator that is due, as the mind itself never does."""
    filter, timeline = mind.parts.filter, mind.timeline

    def due() -> list[MotivatorView]:
        if mind.asleep or len(filter.attention.held) >= capacity:
            return []
        waiting = filter.attention.waiting
        return [m for m in waiting if m.insistence > filter.threshold(m, timeline.now) + 1e-6]

    def patrol() -> ProcessGenerator:
        while not faults:
            yield timeline.clock.timeout(MINUTE)
            if suspects := due():
                yield timeline.clock.timeout(_GRACE)
                for left in (motivator for motivator in due() if motivator in suspects):
                    faults["look_again"] = (
                        f"at {format_duration(timeline.now, terms=3)} there is room, and "
                        f"{left.name} still waits at {left.insistence:.3g} against a threshold of "
                        f"{filter.threshold(left, timeline.now):.3g}. If time can lower a "
                        "threshold, `look_again` must say when"
                    )

    timeline.clock.process(patrol())
