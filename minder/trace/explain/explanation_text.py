"""Puts an explanation into plain words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from minder.spec.dates import Dated
from minder.spec.units import format_duration
from minder.trace.columns import Event
from minder.trace.display import clock
from minder.trace.explain.deliberation_text import fared, folded

if TYPE_CHECKING:
    from minder.trace.explain.causes import Explanation, Producer
    from minder.trace.explain.passage import Passage
    from minder.trace.explain.waiting import Wait

FIRST, LAST = 4, 8
"""How many events are shown at each end of a long list."""
_SOURCES = {
    "capital": "as starting capital",
    "loading": "from the life in which it grew",
    "endowment": "from its parent",
    "shortfall": "from the common reserve, to meet a penalty",
    "brigade": "from those that it supplied",
    "commission": "in commission",
}
_USES = {
    "action": "on actions",
    "matching": "on matching cues",
    "production": "on producing motivators",
    "management": "on management time",
    "endowment": "on its offspring",
    "brigade": "on its suppliers",
    "commission": "in commission",
}


def purpose_in_words(purpose: str, earned: bool) -> str:
    if earned:
        return _SOURCES.get(purpose, f"from {purpose}")
    return _USES.get(purpose, f"to {purpose}")


def tell(explanation: "Explanation") -> str:
    event, chain = explanation.event, explanation.chain
    parts = [[f"Event {event['id']}, at {clock(event['time'])}: {event['text']}"]]
    if len(chain) > 1:
        parts.append(["How it came about", *_listed(chain)])
    else:
        parts.append([uncaused(event["kind"], event.get("about"))])
    if explanation.origin != chain[: len(explanation.origin)]:
        parts.append(["How its motivator began", *_listed(explanation.origin)])
    if explanation.producer is not None:
        parts.append(["Who produced it", *_wealth(explanation.producer, explanation.units_per_cue)])
    if (passage := explanation.passage) is not None:
        parts.append(at_the_filter(passage, explanation.life))
    if (deliberation := explanation.deliberation) is not None and (
        lines := list(fared(deliberation, explanation.life, explanation.units_per_cue))
    ):
        parts.append(["How it fared in management", *lines])
    later = {e["id"]: e for e in (*explanation.effects, *explanation.life) if e["id"] > event["id"]}
    if later:
        parts.append(["What followed", *_listed([later[id] for id in sorted(later)])])
    return "\n\n".join("\n  ".join(lines) for lines in parts)


def uncaused(kind: str, about: str | None) -> str:
    if kind == "deselect":
        return f"Nothing had grown on {about}, so the mind forgot it."
    return "It has no cause in the trace: the world brought it, or it is innate."


def at_the_filter(passage: "Passage", life: list[Event]) -> list[str]:
    """A heading, and its lines."""
    if passage.surfaced:
        return ["Why it surfaced", *_surfacing(passage, life)]
    return ["Why it did not surface", *_staying_under(passage)]


def birth_in_words(birth: Event) -> str:
    origin = f"arose at {_span(birth['time'])}" if "cause" in birth else "is innate"
    tie = f", tied to the cue {birth['other']}" if "other" in birth else ""
    if "cue" in birth:
        tie = f", tied to {birth['cue']}"
    return f"The {birth.get('detail', 'substate')} {birth['subject']} {origin}{tie}."


def _listed(events: list[Event]) -> list[str]:
    events = folded(events)
    skipped = len(events) - FIRST - LAST
    shown = events[:FIRST] + events[-LAST:] if skipped > 1 else events
    times = [clock(event["time"]) for event in shown]
    width, digits = max(map(len, times)), len(str(events[-1]["id"]))
    lines = [
        f"{time:<{width}}  {event['id']:>{digits}}  {event['text']}"
        for time, event in zip(times, shown, strict=True)
    ]
    if skipped > 1:
        lines.insert(FIRST, f"... {skipped:,} more events; --json has them all")
    return lines


def _wealth(producer: "Producer", units_per_cue: int) -> Iterator[str]:
    if producer.birth is not None:
        yield birth_in_words(producer.birth)
    if not producer.entries:
        yield "It had never held any CUE, so its insistence owes nothing to wealth."
        return
    yield f"Having paid for this motivator, it held {producer.balance / units_per_cue:,.2f} CUE."
    for heading, earned in (("It had earned", True), ("It had spent or lost", False)):
        entries = [entry for entry in producer.entries if (entry.amount > 0) == earned]
        amounts = [f"{abs(entry.amount) / units_per_cue:,.2f}" for entry in entries]
        if entries:
            yield heading
        for amount, entry in zip(amounts, entries, strict=True):
            when = f"at {_span(entry.last_time)}, event {entry.last_event}"
            often = f"{entry.transfers:,} times, last {when}" if entry.transfers > 1 else when
            words = purpose_in_words(entry.purpose, earned)
            yield f"  {amount:>{max(map(len, amounts))}} {words} ({often})"


def _surfacing(passage: "Passage", life: list[Event]) -> Iterator[str]:
    assert passage.event is not None
    insistence, wait = passage.event["value"], passage.wait
    if not passage.filtered or passage.threshold is None:
        yield f"The filter was off, so its insistence of {insistence:.2f} did not matter."
    else:
        verb = "beat" if insistence - passage.threshold > 1e-4 else "reached"
        yield f"Its insistence of {insistence:.2f} {verb} the threshold of {_level(passage)}."
    if wait is None:
        yield "It had been postponed, and management now had room for another commitment."
    elif wait.last is not None:
        yield f"It had waited {_waits(wait)}."
        yield _release(passage, wait, life)
    if passage.held:
        yield f"Management was busy with {_and(passage.held)}."
    if passage.event.get("detail") == "returns":
        yield "It came back after a rejection."


def _release(passage: "Passage", wait: "Wait", life: list[Event]) -> str:
    assert passage.event is not None
    if wait.last != "below":
        return "Then the mind woke." if wait.last == "asleep" else "Then management had room."
    if wait.asked:
        return _relenting(passage.event, life)
    if (passage.threshold or 0) < (wait.last_threshold or 0):
        return f"Then the threshold fell from {wait.last_threshold:.2f}, and let it through."
    ratings = (e for e in life if e["kind"] == "rerate" and e["id"] < passage.event["id"])
    if any(e["time"] == passage.event["time"] for e in ratings):
        return "Then it was rated anew, and higher."
    return f"Urgency had raised it from {life[0]['value']:.2f}."


def _relenting(surfacing: Event, life: list[Event]) -> str:
    asked = [e.get("value") for e in life if e["kind"] == "judge" and e["id"] < surfacing["id"]]
    if None in asked:
        return "The filter had barred it, and then let it through."
    if (most := max(filter(None, asked), default=0.0)) > surfacing["value"]:
        return f"The filter had asked as much as {most:.2f} of it, and then let it through."
    return f"It had begun at {life[0]['value']:.2f}, and now the filter let it through."


def _staying_under(passage: "Passage") -> Iterator[str]:
    end, wait = passage.event, passage.wait
    if wait is None:
        yield "It needed no attention: its producer had sunk into a habit, or management is off."
        return
    if wait.last is not None:
        yield f"It waited {_waits(wait)}."
    plainly_under = passage.filtered and not (wait.asked or wait.asleep or wait.full)
    if plainly_under and wait.insistence is not None:
        yield (
            f"At its nearest, its insistence was {wait.insistence:.2f} against a threshold of "
            f"{wait.threshold:.2f}."
        )
    if (last := passage.judgement) is not None:
        answer = "a bar" if last.threshold is None else f"a threshold of {last.threshold:.2f}"
        yield (
            f"The filter's last recorded answer for it was {answer}, when the mind's threshold "
            f"was {last.level:.2f} (at {_span(last.time)}, event {last.event})."
        )
    elif passage.filtered and passage.threshold is not None and wait.below:
        whose = "the mind's" if wait.asked else "the"
        yield f"In the end {whose} threshold stood at {_level(passage)}."
    if wait.last == "full" and passage.held:
        yield f"In the end management was busy with {_and(passage.held)}."
    ended = "the mind's life" if passage.died else "the trace"
    yield f"Then {end['text']}." if end else f"It was still waiting when {ended} ended."


def _level(passage: "Passage") -> str:
    terms = sorted(passage.threshold_terms.items(), key=lambda term: term[0] != "base")
    parts = " ".join(f"{'-' if size < 0 else '+'} {why} {abs(size):.2f}" for why, size in terms)
    parts = parts.removeprefix("+ ")
    return f"{passage.threshold:.2f}" + (f" ({parts})" if len(terms) > 1 else "")


def _waits(wait: "Wait") -> str:
    over = "" if wait.asked else "above the threshold "
    times = {
        "held back by the filter" if wait.asked else "below the threshold": wait.below,
        f"{over}while the mind slept": wait.asleep,
        f"{over}while management was full": wait.full,
    }
    return _and([f"{_span(time)} {where}" for where, time in times.items() if time])


def _span(time: int) -> str:
    return clock(time) if isinstance(time, Dated) else format_duration(time, terms=2)


def _and(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
