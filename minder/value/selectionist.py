"""The selection network as a theory of value: each substate is a pathway from cue to response."""

from typing import Any

from minder.core.protocols import Outcome
from minder.core.repertoire import Repertoire
from minder.core.substate import Substate
from minder.learners.saved import real
from minder.learners.selectionist.network import Network
from minder.learners.selectionist.unit import REST, NetworkRules, Role, logistic
from minder.spec.fields import Share
from minder.value.saved import names
from minder.value.trials import HeirParameters, Trials

_MOMENTS = 5
# Each unit, what feeds it, and the weight that it starts with in the autoshaping experiment.
_PATHWAY: tuple[tuple[Role, Role, float], ...] = (
    ("sensory", "input", 0.2),
    ("hippocampal", "sensory", 0.2),
    ("motor", "sensory", 0.01),
    ("dopaminergic", "motor", 0.01),
)
_CUE = {"input": 1.0}


class PathwayParameters(HeirParameters):
    """The selection network: a substate is as strong as the response that its cue evokes."""

    endowment: Share = 1.0
    """The share of its parent's gain in each weight that a new pathway starts with."""
    rate: Share | None = None
    """The rate at which weights shrink. Left out, it is the `decrement` in `[learner]`."""


class Pathways(Trials):
    """A trial is five moments of the cue, with the reinforcer in the last."""

    Parameters = PathwayParameters
    parameters: PathwayParameters

    def retune(self, parameters: PathwayParameters, repertoire: Repertoire) -> None:
        super().retune(parameters, repertoire)
        self._rules = self.rules(NetworkRules())
        if parameters.rate is not None:
            self._rules = self._rules.model_copy(update={"decrement": parameters.rate})

    def start(self) -> None:
        self.pathways: dict[str, Network] = {}

    def conceive(self, substate: Substate, parent: Substate | None) -> float:
        pathway = self.pathways[substate.name] = Network(self._rules, self.draw)
        inherited = {} if parent is None else self.pathways[parent.name].weights()
        pathway.add("input", "input")
        for role, source, weight in _PATHWAY:
            pathway.add(role, role, unconditional=role == "dopaminergic")
            gain = inherited.get((source, role), weight) - weight
            pathway.connect(source, role, weight + self.parameters.endowment * gain)
        return _evoked(pathway, "motor")

    def forget(self, substate: Substate, cause: int) -> None:
        super().forget(substate, cause)
        del self.pathways[substate.name]

    def learn(
        self, substate: Substate, outcome: Outcome, successor: Substate | None, cause: int
    ) -> float:
        pathway = self.pathways[substate.name]
        if successor is None:
            # The model has no aversive input, so a punisher is only a reinforcer that is missing.
            reinforcer = max(0.0, min(1.0, self.repertoire.worth(outcome)))
        else:
            reinforcer = _evoked(self.pathways[successor.name], "dopaminergic")
        pathway.rules = self._rules
        pathway.rest()
        for _ in range(_MOMENTS - 1):
            pathway.step(_CUE, 0.0)
        anticipation = pathway.units["dopaminergic"].activation
        pathway.step(_CUE, reinforcer)
        # With no reinforcer, the fall comes a moment later, as the cue goes off.
        self.feel("discrepancy", max(reinforcer, REST) - anticipation, substate, cause)
        return _evoked(pathway, "motor")

    def anticipate(self, holder: Substate, outcome: Outcome, cause: int) -> None:
        """With no aversive input, it has no dread to feel. Relief is a reinforcer."""
        if outcome.succeeded:
            self.learn(holder, outcome, None, cause)

    def save(self) -> dict[str, Any]:
        weights = {
            name: {role: weight for (_, role), weight in pathway.weights().items()}
            for name, pathway in self.pathways.items()
        }
        return super().save() | {"weights": weights}

    def load(self, saved: dict[str, Any]) -> None:
        super().load(saved)
        for name in names(saved["weights"], self.pathways):
            for role, source, _ in _PATHWAY:
                # Rounding can take a weight a hair past 1.
                weight = real(saved["weights"][name], role, 0, 1 + 1e-9)
                self.pathways[name].connect(source, role, weight)


def _evoked(pathway: Network, role: Role) -> float:
    """The excitation above rest that the cue brings a unit to, with no thresholds in the way."""
    excitation = 1.0
    for name in ("sensory", "motor", "dopaminergic"):
        (weight,) = pathway.units[name].excitatory.weights.values()
        excitation = logistic(excitation * weight)
        if name == role:
            break
    return excitation - REST
