"""Which facts about a topic are news, that each substate has to take in for itself."""

from collections.abc import Mapping

from minder.core.conditions import TOPIC, Condition, parse_conditions
from minder.core.repertoire import Fact, Plan


class News:
    """A fact is news of a loss if it makes a plan hopeless, unless it is declared otherwise."""

    def __init__(self, plans: Mapping[str, Plan], facts: Mapping[str, Fact]) -> None:
        self.warnings = {name for name, fact in facts.items() if fact.news == "warning"}
        self.bad: dict[str, bool] = dict.fromkeys(self.warnings, True)
        """Each fact that is news, and which way round it is bad."""
        self._endings: list[tuple[Condition, ...]] = []
        endings = [parse_conditions(plan.hopeless) for plan in plans.values()]
        endings += [(Condition(n, TOPIC, True),) for n, f in facts.items() if f.news == "loss"]
        for ending in dict.fromkeys(endings):
            losses = [
                each
                for each in ending
                if each.about is not None
                and (each.fact not in facts or facts[each.fact].news == "loss")
            ]
            for loss in losses:
                self.bad.setdefault(loss.fact, loss.holds)
            if losses:
                self._endings.append(ending)

    def endings(self, topic: str) -> list[tuple[Condition, ...]]:
        """The sets of conditions under any of which nothing more is to be expected of a topic."""
        return [
            ending for ending in self._endings if any(c.about in (TOPIC, topic) for c in ending)
        ]
