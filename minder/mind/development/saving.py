"""What development has made of a mind, as plain values, and how it is grown again from them."""

from typing import Annotated, Any

import networkx as nx
from pydantic import Field

from minder.core.conditions import triggers
from minder.core.repertoire import TOPIC_BITS, FirstOrder
from minder.core.substate import Link, Role, Substate, SubstateGraph
from minder.mind.development.attachment import Attachments, Structure
from minder.mind.development.found_plans import SavedFinds, restore_finds, save_finds
from minder.mind.development.records import Count, Mismatch, Record
from minder.mind.development.selection import SubstateSelection
from minder.mind.development.substates import Substates
from minder.mind.motivator import Generactivator, Lineage
from minder.mind.parameters import ReactiveParameters
from minder.mind.plans import TeleoReactivePlan
from minder.mind.playbook import Playbook
from minder.mind.roles import Reactions

MOST_SUBSTATES = 2_000_000


class SavedSubstate(Record):
    name: str
    role: Role
    about: str | None = None
    motive: str | None = None
    plan: str | None = None
    cue: str | None = None
    source: str | None = None
    """The innate reinforcer that a learnt one derives from."""
    practice: Count = 0
    automatic: bool = False
    sated_for: Count = 0
    assumes: dict[str, bool] = {}
    doubt: Count = 0
    surprise: Annotated[float, Field(ge=0, le=1)] = 0.0


class SavedLink(Record):
    upper: str
    lower: str
    link: Link


class SavedTopic(Record):
    name: str
    lasting: bool
    met: Count
    mentioned: Count
    last_contact: Count
    gap: Annotated[float, Field(ge=0, lt=1e15)] | None
    overdue_in: Count | None
    """When the prediction that is open runs out."""


class SavedContest(Record):
    name: str
    about: str | None
    topics: Annotated[list[str], Field(max_length=2**TOPIC_BITS - 1)]
    """In the order in which its learner has numbered them."""


class SavedGrowth(Record):
    topics: list[SavedTopic]
    substates: Annotated[list[SavedSubstate], Field(max_length=MOST_SUBSTATES)]
    """In order of birth, which is the order in which a cue wakes them."""
    links: list[SavedLink]
    contests: list[SavedContest]
    found: list[SavedFinds] = []


def save_growth(
    graph: SubstateGraph,
    selection: SubstateSelection,
    attachments: Attachments,
    playbook: Playbook,
    now: int,
) -> dict[str, Any]:
    """As `SavedGrowth` reads it. What is at its default is left out."""
    origins: dict[str, dict[str, Any]] = {}
    for lineages in selection.lineages.values():
        for lineage in lineages:
            for plan, means in lineage.means.items():
                origins[means.name] = {"motive": lineage.name, "plan": plan}
    for structure in attachments.structures.values():
        for source, reinforcer in structure.reinforcers.items():
            origins[reinforcer.name] = {"source": source}
    return {
        "topics": [_topic(structure, now) for structure in attachments.structures.values()],
        "substates": [
            _substate(substate, now) | origins.get(name, {})
            for name, substate in graph.substates.items()
        ],
        "links": [
            {"upper": upper, "lower": lower, "link": link}
            for upper, lower, link in graph.graph.edges.data("link")
        ],
        "contests": [
            {"name": name, "about": about, "topics": list(contest.topics)}
            for (name, about), contest in selection.contests.items()
            if contest.topics
        ],
        "found": [
            save_finds(lineage, playbook)
            for lineages in selection.lineages.values()
            for lineage in lineages
            if lineage.devised
        ],
    }


def _topic(structure: Structure, now: int) -> dict[str, Any]:
    return {
        "name": structure.topic,
        "lasting": structure.lasting,
        "met": now - structure.met,
        "mentioned": 0 if structure.lasting else now - structure.mentioned,
        "last_contact": now - structure.last_contact,
        "gap": None if structure.gap is None else float(structure.gap),
        # A dead mind's prediction never runs out.
        "overdue_in": None if structure.prediction is None else max(0, structure.due - now),
    }


def _substate(substate: Substate, now: int) -> dict[str, Any]:
    row: dict[str, Any] = {"name": substate.name, "role": substate.role, "about": substate.about}
    if isinstance(substate, Generactivator):
        row |= {"motive": substate.motive, "plan": substate.plan.name, "cue": substate.cue}
        row |= {"practice": substate.practice, "automatic": substate.automatic}
        row |= {"sated_for": max(0, substate.lineage.sated_until - now)}
    row |= {"assumes": substate.assumes, "doubt": substate.doubt, "surprise": substate.surprise}
    return {key: value for key, value in row.items() if value}


class Regrowth:
    """Its topics have been met, so all that is innate is there. This adds what was learnt."""

    def __init__(
        self,
        substates: Substates,
        selection: SubstateSelection,
        attachments: Attachments,
        reactions: Reactions,
        playbook: Playbook,
        parameters: ReactiveParameters,
    ) -> None:
        self._substates, self._graph = substates, substates.graph
        self._selection, self._attachments = selection, attachments
        self._reactions, self._playbook, self._parameters = reactions, playbook, parameters
        self._lineages = {(x.name, x.about): x for its in selection.lineages.values() for x in its}

    def restore(self, saved: SavedGrowth, causes: dict[str | None, int]) -> None:
        """`causes` has an event for each topic, and one under None."""
        for finds in saved.found:
            restore_finds(finds, self._lineage(finds.motive, finds.about), self._playbook)
        for row in saved.substates:
            cause = causes.get(row.about, causes[None])
            substate = self._graph.substates.get(row.name) or self._add(row, cause)
            if substate is None or (substate.name, substate.role) != (row.name, row.role):
                raise Mismatch(f"it has the {row.role} {row.name!r}, and this run does not")
            if isinstance(substate, Generactivator):
                self._resume(substate, row, cause)
        for lineage in self._lineages.values():
            for plan in lineage.found:
                if plan.name not in lineage.means:
                    raise ValueError(f"the plan {plan.name!r} of {lineage.name} has no means")
            for member in lineage.members.values():
                if member.contest is None:
                    member.aides = self._attachments.aides(lineage, member.plan.name)
        _link(saved.links, self._graph, causes)
        for each in saved.contests:
            contest = self._selection.contests.get((each.name, each.about))
            if contest is None or contest.topics is None:
                raise Mismatch(f"its contest {each.name!r} observes topics, and here it does not")
            contest.resume(each.topics)

    def _lineage(self, motive: str, about: str | None) -> Lineage:
        if (lineage := self._lineages.get((motive, about))) is None:
            topic = f" about {about!r}" if about else ""
            raise Mismatch(f"it has the motive {motive!r}{topic}, and this run does not")
        return lineage

    def _add(self, row: SavedSubstate, cause: int) -> Substate | None:
        """None if there is no place for it."""
        if row.motive is None:
            if (structure := self._attachments.structures.get(row.about)) is None:
                return None
            return self._attachments.regrow(structure, row.role, row.source, cause)
        lineage = self._lineage(row.motive, row.about)
        plan, declared = _plan_of(row, lineage), lineage.motive
        if not isinstance(declared, FirstOrder) or declared.contest is not None:
            return None
        if row.role == "means" and plan.name not in lineage.means:
            means = lineage.means[plan.name] = Substate(row.name, "means", row.about)
            self._substates.add(means, None, cause)
            return means
        if row.role != "generactivator" or row.cue in lineage.members:
            return None
        member = lineage.members[row.cue] = Generactivator(
            row.name,
            row.role,
            lineage,
            plan,
            (row.cue,) if row.cue else triggers(declared.on),
            self._substates.valuation,
            innate=False,
            cue=row.cue,
        )
        self._substates.add(member, None, cause, row.cue)
        self._reactions.watch(member)
        return member

    def _resume(self, member: Generactivator, row: SavedSubstate, cause: int) -> None:
        """So far as the parameters of this run allow."""
        lineage = member.lineage
        member.plan = _plan_of(row, lineage)
        member.practice = min(row.practice, self._parameters.practice)
        lineage.sated_until = min(row.sated_for, lineage.satiates)
        if row.automatic and self._parameters.habits:
            self._graph.set_automatic(member, True, cause)


def _plan_of(row: SavedSubstate, lineage: Lineage) -> TeleoReactivePlan:
    for plan in (*lineage.plans, *lineage.found):
        if plan.name == row.plan:
            return plan
    raise Mismatch(f"{row.name} uses the plan {row.plan!r}, and here {lineage.name} lacks it")


def _link(links: list[SavedLink], graph: SubstateGraph, causes: dict[str | None, int]) -> None:
    substates, edges = graph.substates, graph.graph.edges
    for each in links:
        for name in {each.upper, each.lower} - substates.keys():
            raise ValueError(f"a link names {name!r}, which is none of its substates")
        upper, lower = substates[each.upper], substates[each.lower]
        if edges.get((each.upper, each.lower), {}).get("link") != each.link:
            graph.link(upper, lower, each.link, causes.get(lower.about, causes[None]))
    # Revision climbs the hierarchy, and would go round a ring for ever.
    hierarchy: Any = nx.DiGraph()
    hierarchy.add_edges_from((n, c.name) for n, s in substates.items() for c in graph.children(s))
    if not nx.is_directed_acyclic_graph(hierarchy):
        raise ValueError("its hierarchy goes round in a ring")
