"""What a page must be told of one mind to replay a window, and to explain it as `why` does."""

from typing import Any

from minder.trace.columns import Event, Rows
from minder.trace.explain.causes import EventDescriber
from minder.trace.explain.deliberation_text import fared
from minder.trace.explain.explanation_text import at_the_filter, birth_in_words, purpose_in_words
from minder.trace.explain.following import Career, careers
from minder.trace.explain.lookup import Lookup
from minder.trace.explain.playhead import Playhead
from minder.trace.reader import Trace
from minder.view.detail import Window, outsider
from minder.view.wording import Wording

_MOST_EARLIER_BOOKS = 40
"""Each takes a seek, for a motivator that was generated before the window."""


def opening(trace: Trace, window: Window) -> dict[str, Any]:
    agent, lookup = trace.agent(None), Lookup(trace)
    ids = range(trace.count_before(window[0]), trace.count_before(window[1] + 1))
    head = Playhead(trace, agent).seek(ids.start)
    state, history = head.state, head.history
    entries = {name: [entry[:3] for entry in history.entries(name)] for name in state.graph}
    purposes = {purpose for its in entries.values() for purpose, _, _ in its}
    answers = _Answers(lookup, ids)
    with trace.reading():
        for career in careers(lookup, agent, state.motivators, ids):
            answers.add(career)
        births = lookup.events(sorted(history.births.values()))
        for rows in map(Rows, trace.batches(*window)):
            purposes.update(rows.distinct(rows.among("kind", "transfer"), "detail"))
            births += rows.events(rows.among("kind", "substate") & rows.among("agent", agent))
        outside = lookup.events(sorted(answers.outside))
        for id in state.motivators:
            outside += lookup.chain(id)
    earlier, books = Playhead(trace, agent), {}
    for id in sorted(state.motivators)[-_MOST_EARLIER_BOOKS:]:
        its = earlier.seek(id + 1).history.entries(state.motivators[id].subject)
        books[id] = [entry[:3] for entry in its]
    told, worded = answers.told, answers.worded
    return {
        "state": state.to_dict(),
        "judged": answers.judged,
        "entries": list(entries.items()),
        "purposes": [
            (purpose, *(worded(purpose_in_words(purpose, earned)) for earned in (True, False)))
            for purpose in sorted(purposes)
        ],
        "earlierBooks": books,
        "births": [(e["subject"], e["id"], worded(birth_in_words(told(e)))) for e in births],
        "outside": [outsider(told(event), worded) for event in outside],
        "answers": answers.packed(),
    }


class _Answers:
    """Each line is held once, and is referred to by its number."""

    def __init__(self, lookup: Lookup, ids: range) -> None:
        self.told, self.worded = EventDescriber(lookup.trace), Wording(lookup.trace)
        self.outside: list[int] = []
        """The events of these motivators that lie before or after the window."""
        self.judged: list[tuple[int, Event]] = []
        """The filter's last answer before the window, for each that had one."""
        self._ids, self._units = ids, lookup.trace.header.units_per_cue
        self._agent = lookup.trace.agent(None)
        self._lines: dict[str, int] = {}
        self._answers: dict[int, list[list[int]]] = {}

    def add(self, career: Career) -> None:
        life, lines = career.life, self._lines
        id = life[0]["id"]
        if id not in self._ids or life[-1]["id"] not in self._ids:
            self.outside += [event["id"] for event in life if event["id"] not in self._ids]
            before = [each for each in career.judgements if each.event < self._ids.start]
            self.judged += [(id, each._asdict()) for each in before[-1:]]
        managed = fared(career.deliberation, life, self._units)
        answer = self._answers[id] = [[lines.setdefault(line, len(lines)) for line in managed]]
        for passage in career.passages:
            end = passage.event
            if end is not None and passage.wait is not None and not passage.surfaced:
                end["text"] = self.told.sentence(end | {"agent": self._agent})
            codes = [lines.setdefault(line, len(lines)) for line in at_the_filter(passage, life)]
            answer.append([end["id"] - id if end else 0, *codes])

    def packed(self) -> dict[str, Any]:
        """Each motivator goes by how far its id is from the last, which compresses well."""
        ids = sorted(self._answers)
        steps = zip([0, *ids], ids, strict=False)
        return {
            "lines": list(map(self.worded, self._lines)),
            "motivators": [[id - last, *self._answers[id]] for last, id in steps],
        }
