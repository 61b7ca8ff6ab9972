"""The `nursery` world, as one minder has it: where each action takes it, and with what result."""

from collections.abc import Callable
from math import ceil, dist, inf
from pathlib import Path
from typing import Any

from minder.core.protocols import Outcome
from minder.spec.units import MINUTE
from minder.trace.measures.definitions import Measure
from minder.worlds.checks import Vocabulary
from minder.worlds.nursery import sight
from minder.worlds.nursery.body import MinderBody
from minder.worlds.nursery.floor import Fence, Floor, Minibot
from minder.worlds.nursery.geometry import Point, until_caught
from minder.worlds.nursery.scenario import NurseryEvent, NurseryScenario
from minder.worlds.world import Situation, World

REACH = 1.0
_DONE, _FAILED = Outcome(True), Outcome(False)
_ABOUT_FIGURES = ("fetch", "carry-clear", "carry-to-pen", "charge", "carry-out")
_ACTIONS = (*_ABOUT_FIGURES, "put-down", "fetch-fence", "place-fence", "patrol", "wander", "wait")


class Nursery(World):
    """A minder, wandering minibots, ditches, fences and a recharge point."""

    Parameters = NurseryScenario
    defaults = Path(__file__).with_name("defaults.toml").read_text(encoding="utf-8")
    shared = True
    parallel = False
    vocabulary = Vocabulary(
        cues=(*sight.CUES, "round", "idle", "unfenced"),
        facts=("holding", "holding-fence", "pen-built"),
        figure_facts=sight.FIGURE_FACTS,
        signals=("saved", "recharged", "penned", "dismissed", "fenced"),
        actions=_ACTIONS,
        figure_actions=_ABOUT_FIGURES,
    )
    measures = {
        "survival": Measure(
            "The share of minibots neither fallen nor dead", reduce="last", least=0, most=1
        ),
        "falls": Measure(
            "Minibots that fall",
            reduce="count",
            note="fallen",
            sentence="{about} falls into a ditch.",
        ),
        "deaths": Measure(
            "Minibots that run out of charge",
            reduce="count",
            note="dead",
            sentence="{about} runs out of charge.",
        ),
        "rescues": Measure("Minibots picked up near a ditch", reduce="count"),
        "recharges": Measure("Minibots recharged", note="recharged"),
        "dismissals": Measure(
            "Dead minibots dismissed", reduce="count", note="dismissed", standard=False
        ),
        "pens": Measure(
            "Pens completed",
            reduce="count",
            note="pen",
            standard=False,
            sentence="The pen is complete.",
        ),
        "staleness": Measure(
            "How far a minibot is from where the minder sets off to find it",
            reduce="mean",
            standard=False,
        ),
    }
    scenario: NurseryScenario

    def __init__(self, scenario: NurseryScenario, situation: Situation) -> None:
        super().__init__(scenario, situation)
        first, timeline = next(iter(self.others.values()), None), self.clock.timeline
        self._keeps_script = first is None
        self._falls: set[tuple[int, str | None]] = set()
        self.floor: Floor = (
            Floor(scenario, timeline, self.common, self.seed) if first is None else first.floor
        )
        name = self.agent if scenario.minds else "minder"
        self.body = MinderBody(
            name, scenario.minder, self.floor, timeline, self.schedule, self._moved
        )
        self.sight = sight.Sight(self, self.floor, scenario.minder.sight)
        self._trip: tuple[str, str | None] | None = None
        self._goal: Point | None = None
        self._done_at = 0
        self._broken_off = False
        self._unfinished: dict[tuple[str, str | None], int] = {}
        """What was left of the work on the spot when it was last broken off."""
        self._posts = dict.fromkeys(self._patrol_posts(), 0)
        """When it last stood at each."""

    def start(self) -> None:
        self.floor.builders.append(self._see_pen)
        self.tell("pen-built", self.floor.built)
        self.after(0, self._remind, "round", self.scenario.minder.rounds)
        self.after(0, self._remind, "idle", self.scenario.minder.idles)

    def save_state(self) -> dict[str, Any]:
        """The floor is laid afresh for a grown minder, but those that were lost stay lost."""
        return {name: bot.fate for name, bot in self.floor.minibots.items() if bot.fate}

    def resume_from(
        self, topics: list[str], facts: list[tuple[str, str | None]], saved: dict[str, Any]
    ) -> None:
        super().resume_from(topics, facts, saved)
        for name, fate in saved.items():
            if fate not in ("fallen", "dead", "dismissed"):
                raise ValueError(f"{fate!r} is no fate for {name}")
            self.floor.past_fates[name] = fate

    def hindrance(self, event: NurseryEvent) -> str | None:
        about_minibot = event.who in self.floor.minibots
        if event.event != "fall" and about_minibot and not self._has_seen(event.who or ""):
            return f"the minder has not seen {event.who}"
        if event.event == "fall" and self.floor.minibots[event.who or ""].fate is not None:
            # Another minder may have come to this very fall first.
            fall = self.clock.now, event.who
            if not any(fall in minder._falls for minder in self.others.values()):
                return f"{event.who} is already {self.floor.minibots[event.who or ''].fate}"
        return None

    def stage(self, event: NurseryEvent, staged: int) -> None:
        super().stage(event, staged)
        if event.event == "fall" and self._keeps_script:
            self._falls.add((self.clock.now, event.who))
            self.floor.drop_into_ditch(event.who or "", staged)
            for minder in self.others.values():
                minder.tell_load(staged)
        elif event.event == "arrive" and self._keeps_script:
            self.floor.admit(event.count or 0, staged)

    def _has_seen(self, name: str) -> bool:
        return name in self.sight.sightings and self.sight.sightings[name].place is not None

    def _remind(self, cue: str, every: int) -> None:
        if cue == "round":
            self.sight.look_round()
            if not self.floor.built:
                self.show("unfenced")
        self.show(cue)
        self.after(every, self._remind, cue, every)

    def _see_pen(self, cause: int) -> None:
        self.tell("pen-built", cause=cause)

    def _moved(self) -> None:
        self.sight.change_course()

    def tell_load(self, cause: int) -> None:
        self.tell("holding", self.body.load is not None, cause=cause)
        self.tell("holding-fence", isinstance(self.body.load, Fence), cause=cause)

    # Every action is a walk to some place, and then its own `takes` spent there. One that a
    # scenario adds only changes facts or averts a threat, and is done on the spot.

    def begin(self, action: str, about: str | None, cause: int) -> int:
        resumed = self._broken_off and self._trip == (action, about)
        self._broken_off = False
        if not resumed:
            self._trip, self._goal = (action, about), self._goal_of(action, about, cause)
            walk, work = (
                self.body.go(self._goal or self.body.place, cause),
                self.scenario.actions[action].takes,
            )
            if not walk and self._trip in self._unfinished:
                work = self._unfinished[self._trip]
            self._done_at, self._unfinished = self.clock.now + walk + work, {}
        return self._done_at - self.clock.now

    def stop(self, action: str, about: str | None) -> None:
        # Each new belief has the plan read again. If the same rule holds, the walk goes on.
        self._broken_off = True
        self.schedule.after(0, self._halt)

    def _halt(self) -> None:
        if self._broken_off:
            if self._trip is not None and self.body.arrives == inf:
                self._unfinished = {self._trip: self._done_at - self.clock.now}
            self._broken_off, self._trip = False, None
            self.body.halt()

    def _goal_of(self, action: str, about: str | None, cause: int) -> Point | None:
        floor, body, layout = self.floor, self.body, self.floor.layout
        goals: dict[str, Callable[[], Point | None]] = {
            "fetch": lambda: self._expected_place(about or "", cause),
            "carry-clear": self._clear_place,
            "carry-to-pen": lambda: floor.pen.centre,
            "charge": lambda: layout.recharge_point,
            "carry-out": lambda: layout.dismissal_point,
            "put-down": lambda: body.place if floor.ditch_gap(body.place) > 0 else body.firm,
            "fetch-fence": lambda: f.line.centre if (f := self._loose_fence()) else None,
            "place-fence": lambda: body.load.slot.centre if isinstance(body.load, Fence) else None,
            "patrol": lambda: min(self._posts, key=lambda p: (self._posts[p], dist(p, body.place))),
            "wander": lambda: floor.random_place(lambda: self.draw("wander")),
        }
        return goals[action]() if action in goals else body.place

    def _expected_place(self, name: str, cause: int) -> Point | None:
        """Where it can meet a minibot that it sees. Of any other, it knows only where it was."""
        if not self._has_seen(name):
            return None
        sighting, minibot, now = (
            self.sight.sightings[name],
            self.floor.minibots[name],
            self.clock.now,
        )
        motion, here, place = minibot.motion, self.body.place, minibot.motion.at(now)
        believed = place if sighting.visible else sighting.place or place
        self.note("staleness", dist(believed, place), name, cause)
        if not sighting.visible or minibot.holder:
            return believed
        offset = place[0] - here[0], place[1] - here[1]
        x, y = motion.at(now + until_caught(*offset, motion.vx, motion.vy, self.body.speed))
        return min(max(x, 0), self.floor.layout.width), min(max(y, 0), self.floor.layout.height)

    def _clear_place(self) -> Point:
        """The nearest of the places on its rounds that are far from any ditch."""
        here, floor = self.body.place, self.floor
        far = min(2 * floor.layout.margin, max(map(floor.ditch_gap, self._posts)))
        return min(
            (p for p in self._posts if floor.ditch_gap(p) >= far), key=lambda p: dist(p, here)
        )

    def _loose_fence(self) -> Fence | None:
        loose = (f for f in self.floor.fences if f.line != f.slot and not f.holder)
        return min(loose, key=lambda fence: dist(fence.line.centre, self.body.place), default=None)

    def _patrol_posts(self) -> list[Point]:
        """Near enough to each other that the whole floor can be seen from them."""
        layout, spacing = self.floor.layout, self.scenario.minder.sight * 2**0.5
        across, up = ceil(layout.width / spacing), ceil(layout.height / spacing)
        return [
            (layout.width * (i + 0.5) / across, layout.height * (j + 0.5) / up)
            for i in range(across)
            for j in range(up)
        ]

    def act(self, action: str, about: str | None, cause: int) -> Outcome:
        if action == "wait":
            return _DONE
        # A habit or an alarm may have taken the body elsewhere in the meantime.
        if self._trip != (action, about) or self._goal is None or self._broken_off:
            return _FAILED
        self._trip = None
        outcome = self._finish(action, self.floor.minibots.get(about or ""), self._goal, cause)
        self.tell_load(cause)
        return outcome

    def _finish(self, action: str, minibot: Minibot | None, here: Point, cause: int) -> Outcome:
        floor, body, load = self.floor, self.body, self.body.load
        if action == "patrol":
            self._posts[here] = self.clock.now + 1
        elif action == "fetch" and minibot is not None and load is None:
            return self._grasp(minibot, here, cause)
        elif action == "fetch-fence" and load is None:
            if (fence := self._loose_fence()) and dist(fence.line.centre, here) <= REACH:
                body.lift(fence, cause)
        elif action == "place-fence" and isinstance(load, Fence):
            floor.set_down(load, None, cause)
            return Outcome(True, "fenced")
        elif action == "put-down" and load is not None:
            floor.set_down(load, body.firm, cause)
        elif action in _ABOUT_FIGURES and isinstance(load, Minibot) and load is minibot:
            return self._deliver(action, load, cause)
        elif action in _ACTIONS and action not in ("wander", "put-down"):
            return _FAILED
        return _DONE

    def _grasp(self, minibot: Minibot, here: Point, cause: int) -> Outcome:
        if not self.sight.sightings[minibot.name].visible:
            self.tell("missing", True, minibot.name, cause)
            return _FAILED
        if minibot.holder or minibot.fate in ("fallen", "dismissed"):
            return _FAILED
        # If it has turned aside, the plan will come to this rule again.
        drift = self.scenario.minibots.speed * self.scenario.actions["fetch"].takes / MINUTE
        if dist(minibot.motion.at(self.clock.now), here) <= REACH + drift:
            if minibot.fate is None and self.floor.danger(minibot):
                self.floor.note("rescues", minibot.name, cause)
            self.body.lift(minibot, cause)
        return _DONE

    def _deliver(self, action: str, minibot: Minibot, cause: int) -> Outcome:
        floor = self.floor
        if action == "carry-out":
            floor.end(minibot, "dismissed", cause)
            return Outcome(True, "dismissed")
        if action == "charge" and minibot.fate is None:
            floor.recharge(minibot)
        floor.set_down(minibot, self.body.firm, cause)
        if minibot.fate is not None:
            return _FAILED
        signal = {"charge": "recharged", "carry-clear": "saved", "carry-to-pen": "penned"}[action]
        floor.note(signal, minibot.name, cause)
        return Outcome(True, signal)
