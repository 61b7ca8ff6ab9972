"""The state of a live mind, read from the mind itself and not from its events."""

from minder.core.conditions import Condition
from minder.mind.mind import Mind
from minder.trace.replay.state import MotivatorState, State


def snapshot(mind: Mind, time: int) -> State:
    """It shares the mind's graph, so whoever keeps it while the mind goes on must copy it."""
    return State(
        time=time,
        graph=mind.graph.graph,
        balances={name: held for name, held in mind.valuation.balances().items() if held},
        motivators={
            id: MotivatorState(
                m.name, m.about, m.state, m.insistence, m.urgency, m.rated, m.importance
            )
            for id, m in mind.reactive.motivators.items()
        },
        beliefs={str(Condition(fact, about, True)) for fact, about in mind.beliefs.facts},
        threshold=mind.attention.level,
        valence=mind.meta.valency.tone if mind.meta.valency else None,
        asleep=mind.asleep,
    )
