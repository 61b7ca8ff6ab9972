"""Units wired together, and the two diffuse discrepancies that select among their connections."""

from collections.abc import Mapping
from math import fsum

from minder.core.streams import Draw
from minder.learners.selectionist.unit import NetworkRules, Role, Unit


class Network:
    """A step costs time in proportion to its units and connections."""

    def __init__(self, rules: NetworkRules, draw: Draw) -> None:
        self.rules, self.draw = rules, draw
        self.units: dict[str, Unit] = {}
        self._inputs: list[Unit] = []
        self._dopaminergic: list[Unit] = []
        self._hippocampal: list[Unit] = []
        self._others: list[Unit] = []
        self.rest()

    def add(self, name: str, role: Role, unconditional: bool = False) -> Unit:
        unit = self.units[name] = Unit(name, role, unconditional)
        groups = {
            "input": self._inputs,
            "dopaminergic": self._dopaminergic,
            "hippocampal": self._hippocampal,
        }
        groups.get(role, self._others).append(unit)
        return unit

    def connect(self, source: str, target: str, weight: float, inhibitory: bool = False) -> None:
        unit = self.units[target]
        (unit.inhibitory if inhibitory else unit.excitatory).weights[self.units[source]] = weight

    def weights(self) -> dict[tuple[str, str], float]:
        """By source and target."""
        return {
            (source.name, name): weight
            for name, unit in self.units.items()
            for afferents in (unit.excitatory, unit.inhibitory)
            for source, weight in afferents.weights.items()
        }

    def rest(self) -> None:
        """The interval between trials, which is long enough for all activation to fade."""
        for unit in self.units.values():
            unit.rest()
        self.hippocampal_discrepancy = self.dopaminergic_discrepancy = 0.0

    def step(self, stimuli: Mapping[str, float], reinforcer: float, learning: bool = True) -> None:
        """One moment. Inputs that `stimuli` leaves out are off."""
        rules, draw = self.rules, self.draw
        for unit in self._inputs:
            unit.activation = stimuli.get(unit.name, 0.0)
        dopaminergic = [(unit, unit.activation) for unit in self._dopaminergic]
        hippocampal = [(unit, unit.activation) for unit in self._hippocampal]

        first, shuffled = self._dopaminergic + self._hippocampal, self._others
        if rules.order == "shuffled":
            first, shuffled = [], first + shuffled
        for unit in (units := first + sorted(shuffled, key=lambda _: draw())):
            unit.activate(reinforcer, rules, draw)

        self._discrepancies(
            _mean([unit.activation - before for unit, before in dopaminergic]),
            _mean([abs(unit.activation - before) for unit, before in hippocampal]),
        )
        if learning:
            sensory, motor = self.hippocampal_discrepancy, self.dopaminergic_discrepancy
            for unit in units:
                unit.learn(sensory if unit.role in ("sensory", "hippocampal") else motor, rules)

    def _discrepancies(self, dopaminergic: float, hippocampal: float) -> None:
        if not self.rules.signed_discrepancy:
            dopaminergic = max(0.0, dopaminergic)
        damping = {
            "previous": self.hippocampal_discrepancy,
            "present": hippocampal,
            "dopaminergic": dopaminergic,
        }[self.rules.amplifier]
        self.dopaminergic_discrepancy = dopaminergic
        self.hippocampal_discrepancy = hippocampal + dopaminergic * (1 - damping)


def _mean(values: list[float]) -> float:
    return fsum(values) / len(values) if values else 0.0
