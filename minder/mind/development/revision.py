"""Belief revision: news moves down the hierarchy one substate at a time, and the strong resist."""

from collections.abc import Sequence
from functools import partial
from typing import Final

from minder.core.events import NO_EVENT, Recorder
from minder.core.news import News
from minder.core.protocols import Outcome
from minder.core.repertoire import ACCEPTED
from minder.core.streams import Draw
from minder.core.substate import Substate
from minder.mind.beliefs import NO_ASSUMPTIONS
from minder.mind.development.substates import Substates
from minder.mind.parameters import RevisionParameters
from minder.mind.roles import Control, Monitor

_ACCEPTED: Final = Outcome(False, ACCEPTED)
_LEAST_SURPRISE: Final = 0.01


class Revision:
    _parameters: RevisionParameters

    def __init__(
        self,
        substates: Substates,
        news: News,
        control: Control,
        monitor: Monitor,
        recorder: Recorder,
        meta_recorder: Recorder,
        draw: Draw,
    ) -> None:
        self._substates, self._graph, self.news = substates, substates.graph, news
        self._control, self._monitor, self._draw = control, monitor, draw
        self._recorder, self._meta_recorder = recorder, meta_recorder

    def retune(self, parameters: RevisionParameters) -> None:
        self._parameters = parameters
        if parameters.instant:
            for substate in self._graph.substates.values():
                if substate.assumes:
                    self._accept(substate, NO_EVENT)

    def break_news(
        self, root: Substate, fact: str, holds: bool, just_met: bool, cause: int
    ) -> bool:
        """The belief at the root has changed. If that is news, all below it go on as before.

        Gives whether it is bad news.
        """
        # To learn on meeting someone that they are alive overturns no assumption.
        if fact not in self.news.bad or (just_met and holds != self.news.bad[fact]):
            return False
        for substate in self._graph.below(root):
            if fact in substate.assumes:
                # It never took in the earlier news, and now turns out to be right.
                self._graph.accept(substate, fact, cause)
                continue
            substate.doubt = int(substate.doubt * self._parameters.preparation)
            self._graph.assume(substate, fact, not holds, cause)
            if holds == self.news.bad[fact]:
                substate.surprise = 1 - self._progress(substate)
                heard = substate.surprise * self._parameters.hearing
                self._substates.valuation.shock(substate, heard, cause)
            if self._parameters.instant:
                self._accept(substate, cause)
        self._monitor.read_at_once()
        return holds == self.news.bad[fact]

    def _shock(self, substate: Substate, cause: int) -> None:
        """Each meeting with the facts is half as surprising as the last."""
        surprise = substate.surprise
        substate.surprise = surprise / 2 if surprise >= 2 * _LEAST_SURPRISE else 0.0
        self._substates.valuation.shock(substate, surprise, cause)

    def _progress(self, substate: Substate) -> float:
        needed = 1 + self._parameters.resistance * self._substates.strength(substate)
        return min(1.0, substate.doubt / needed)

    def resume(
        self, substate: Substate, assumes: dict[str, bool], doubt: int, surprise: float, cause: int
    ) -> None:
        """It is as out of date as when it was saved."""
        substate.doubt, substate.surprise = doubt, surprise
        for fact, assumed in assumes.items():
            self._graph.assume(substate, fact, assumed, cause)
        if assumes and self._parameters.instant:
            self._accept(substate, cause)

    def outdated_assumptions(self, producer: Substate) -> dict[str, bool]:
        if producer.assumes and self._draw() < self._parameters.slip:
            return producer.assumes
        return NO_ASSUMPTIONS

    def meet_facts(self, involved: Sequence[Substate], cause: int) -> None:
        """These substates have met the facts. Management works on what is out of date near them."""
        for substate in involved:
            if substate.surprise and substate.selected:
                self._shock(substate, cause)
        targets = [target for s in involved if (target := self._frontier(s)) is not None]
        if not targets:
            return
        chance_of_putting_off = self._monitor.chance_of_putting_off(targets[0].about)
        if chance_of_putting_off and self._draw() < chance_of_putting_off:
            self._meta_recorder.event(
                "defer", targets[0].name, targets[0].about, cause, chance_of_putting_off
            )
        else:
            self._control.ask_revision(partial(self._attempt, targets, cause))

    def _frontier(self, substate: Substate) -> Substate | None:
        """News comes only from above, and passes down to one child at a time."""
        if not substate.selected:
            return None
        if not substate.assumes:
            outdated = [child for child in self._graph.children(substate) if child.assumes]
            return min(outdated, key=self._substates.strength) if outdated else None
        while (parent := self._graph.parent(substate)) is not None and parent.assumes:
            substate = parent
        return substate

    def _attempt(self, targets: list[Substate], cause: int) -> None:
        for substate in targets:
            if substate.selected and substate.assumes:
                substate.doubt += 1
                progress = self._progress(substate)
                attempt = self._recorder.event(
                    "revise", substate.name, substate.about, cause, progress
                )
                if progress == 1:
                    self._accept(substate, attempt)

    def _accept(self, substate: Substate, cause: int) -> None:
        news, assumes = self.news, substate.assumes
        # Only bad news costs anything; that it is no longer so, is a relief.
        bad = [fact for fact, assumed in assumes.items() if assumed != news.bad[fact]]
        only_warned = len(bad) == len(assumes) and news.warnings.issuperset(bad)
        kept = substate.doubt if only_warned else 0
        for fact in list(substate.assumes):
            acceptance = self._graph.accept(substate, fact, cause)
        if bad:
            self._substates.valuation.credit(_ACCEPTED, (substate,), (), acceptance)
        substate.doubt = kept
