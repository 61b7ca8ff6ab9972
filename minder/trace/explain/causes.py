"""Answers why an event happened, and why a motivator did or did not surface."""

from dataclasses import asdict, dataclass, field, replace
from html import escape
from numbers import Integral
from pathlib import Path
from typing import Any

from minder.core.cue_names import cues_in_words
from minder.spec.errors import InputError
from minder.trace.columns import Event
from minder.trace.display import timed
from minder.trace.explain.deliberation import Deliberation, deliberated
from minder.trace.explain.judgements import Judgement, last_judgements
from minder.trace.explain.lookup import Lookup
from minder.trace.explain.playhead import Playhead
from minder.trace.explain.regime import regime_at
from minder.trace.explain.waiting import Wait, waited
from minder.trace.reader import Trace, opened
from minder.trace.replay.running_totals import Entry
from minder.trace.replay.state import ENDINGS, HELD
from minder.trace.summary.event_sentences import sentence


@dataclass(frozen=True)
class Producer:
    """A generactivator, just after it has paid for a motivator."""

    name: str
    birth: Event | None
    balance: int
    """In ledger units, like the entries, which add up to it."""
    entries: list[Entry]


@dataclass(frozen=True)
class Passage:
    """A motivator at the filter: as it surfaced, or else when it stopped waiting."""

    surfaced: bool
    event: Event | None
    """What ended the wait. None if the trace ends first."""
    filtered: bool
    """False if the filter was switched off."""
    threshold: float | None
    """The mind's or, if it surfaced, the one that it met."""
    threshold_event: Event | None
    threshold_terms: dict[str, float]
    """They add up to `threshold`. What a filter asked beyond the mind's own is "filter"."""
    held: list[str]
    """What management had in hand."""
    wait: Wait | None
    """None for a habit, and for a motivator that comes back after postponement."""
    judgement: Judgement | None = None
    """The filter's last recorded answer, if any differed from the mind's threshold."""


@dataclass(frozen=True, repr=False)
class Explanation:
    """What `why` gives back. Print it for prose, or read its parts.

    Its events are rows of the trace, each with a sentence under `text`.

    Attributes:
        event: The one that was asked about.
        chain: From the root cause to that event.
        producer: The substate that made its motivator, with what it had earned and spent.
        passage: How that motivator fared at the filter.
        deliberation: Against whom it bid in management, and what it paid beforehand.

    >>> import minder
    >>> trace = minder.run(minder.Scenario(duration="1d")).trace
    >>> explanation = minder.why(trace, next(trace.events(kind="surface"))["id"])
    >>> explanation.chain[-1]["kind"], explanation.to_dict()["text"] == str(explanation)
    ('surface', True)
    """

    event: Event
    chain: list[Event]
    """From the root cause to the event itself."""
    effects: list[Event]
    """What the event brought about at once."""
    units_per_cue: int
    life: list[Event]
    """All the events of its motivator, if it has one."""
    origin: list[Event] = field(default_factory=list)
    """From the root cause to the generation of that motivator."""
    producer: Producer | None = None
    passage: Passage | None = None
    deliberation: Deliberation | None = None

    def to_dict(self) -> dict[str, Any]:
        """Plain values, fit for JSON, with the prose under `text`."""
        plain: dict[str, Any] = asdict(self) | {"text": str(self)}
        if self.producer is not None:
            plain["producer"]["entries"] = [entry._asdict() for entry in self.producer.entries]
        if self.passage is not None and self.passage.judgement is not None:
            plain["passage"]["judgement"] = self.passage.judgement._asdict()
        return plain

    def __repr__(self) -> str:
        from minder.trace.explain.explanation_text import tell

        return tell(self)

    def _repr_html_(self) -> str:
        return f'<pre style="white-space:pre-wrap">{escape(str(self))}</pre>'


class EventDescriber:
    """Adds its sentence to an event, and to its time the unit or the date."""

    def __init__(self, trace: Trace) -> None:
        self._units, self._propositions = trace.header.units_per_cue, trace.propositions()
        with trace.reading():
            self._cues = cues_in_words(trace.header.scenario)
        self._header, self._several = trace.header, len(trace.header.agents) > 1

    def __call__(self, event: Event) -> Event:
        whose = f"{event['agent']}: " if self._several and "agent" in event else ""
        text = sentence(event, self._units, self._propositions, self._cues)
        told = event | {"text": whose + text}
        if event["kind"] == "substate" and event.get("other") in self._cues:
            told["cue"] = self._cues[event["other"]]
        return timed(told, self._header)


def why(trace: str | Path | Trace, event: int) -> Explanation:
    """Explain an event: what led to it, what it brought about, and what its motivator went through.

    Args:
        trace: A `Trace`, or its path.
        event: The event's id. For a motivator that never surfaced, give that of any of its events.

    Returns:
        An `Explanation`, which prints as prose.

    >>> import minder
    >>> trace = minder.run(minder.Scenario(duration="1d")).trace
    >>> first = next(trace.events(kind="surface"))
    >>> "generate" in [event["kind"] for event in minder.why(trace, first["id"]).life]
    True
    """
    if not isinstance(event, Integral) or isinstance(event, bool):
        raise InputError(f"an event's id is a whole number, not {event!r}")
    trace = opened(trace)
    lookup, told = Lookup(trace), EventDescriber(trace)
    with trace.reading():
        chain = list(map(told, lookup.chain(int(event))))
        asked = chain[-1]
        effects = list(map(told, lookup.effects(asked)))
        life = list(map(told, lookup.life(asked["motivator"]))) if "motivator" in asked else []
        known = (asked, chain, effects, trace.header.units_per_cue, life)
        if not life or life[0]["kind"] != "generate":
            return Explanation(*known)
        born = life[0]["id"]
        origin = [e for e in chain if e["id"] <= born]
        if not origin or origin[-1]["id"] != born:
            origin = list(map(told, lookup.chain(born)))
        return Explanation(*known, origin, *_motivator(lookup, told, life, asked["id"]))


def _motivator(
    lookup: Lookup, told: EventDescriber, life: list[Event], asked: int
) -> tuple[Producer, Passage, Deliberation]:
    trace, generation = lookup.trace, life[0]
    agent, name, born = generation["agent"], generation["subject"], generation["id"] + 1

    def event(id: int | None) -> Event | None:
        return None if id is None else told(lookup.event(id))

    head = Playhead(trace, agent, name).seek(born)
    birth, entries = event(head.history.births.get(name)), head.history.entries(name)
    entries = [entry._replace(last_time=trace.header.time(entry.last_time)) for entry in entries]
    producer = Producer(name, birth, sum(entry.amount for entry in entries), entries)

    exits = [e for e in life if e["kind"] in ("surface", "habit", *ENDINGS)]
    surfacings = [e for e in exits if e["kind"] == "surface" and e["id"] <= asked]
    end = surfacings[-1] if surfacings else next(iter(exits), None)
    waits = end is None or (end is exits[0] and end["kind"] != "habit")
    wait = waited(trace, generation, head.state, end) if waits else None

    managed = any(e["kind"] == "surface" for e in exits)
    deliberation = deliberated(lookup, life, head.state) if managed else Deliberation()

    biddings = [replace(b, time=trace.header.time(b.time)) for b in deliberation.biddings]
    deliberation = replace(deliberation, biddings=biddings)

    stop = end["id"] if end else len(trace)
    head.seek(stop)
    state, history = head.state, head.history
    regime = regime_at(trace.header.of(agent), end["time"] if end else trace.header.end)
    surfaced = end is not None and end["kind"] == "surface"
    threshold, terms, judgement = state.threshold, history.threshold_terms, None
    if regime.asks:
        judgement = last_judgements(trace, agent, [generation["id"]], stop).get(generation["id"])
    if judgement is not None:
        judgement = judgement._replace(time=trace.header.time(judgement.time))
    # Only as it surfaces is the filter sure to have been asked.
    if surfaced and judgement is not None and judgement.threshold is not None:
        more = round(judgement.threshold - judgement.level, 12)
        if more:
            threshold, terms = (threshold or 0.0) + more, terms | {"filter": more}
    passage = Passage(
        surfaced=surfaced,
        event=end,
        filtered=regime.enabled,
        threshold=threshold,
        threshold_event=event(history.threshold_event),
        threshold_terms=terms,
        held=[m.subject for m in state.motivators.values() if m.state in HELD],
        wait=wait,
        judgement=judgement,
    )
    return producer, passage, deliberation
