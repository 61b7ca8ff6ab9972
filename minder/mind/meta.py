"""Meta-management: watches management and the circulation of value, and moves the threshold."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import exp, nan

from simpy.events import ProcessGenerator

from minder.core.events import NO_EVENT, Recorder
from minder.core.repertoire import Norm
from minder.core.timer import Clock, Timer
from minder.mind.agenda import Agenda
from minder.mind.parameters import MindParameters
from minder.mind.valency import Valency
from minder.spec.units import HOUR

_SUPPRESSION = "@suppression"
_LOAD_STEPS = 5


@dataclass
class Topic:
    """Something whose motivators have come back after rejection."""

    name: str
    about: str | None
    returns: float = 0.0
    """How many lately, as of `counted`."""
    counted: int = 0
    latest: int = NO_EVENT
    onset: int | None = None
    """The event that began its perturbance, while that lasts."""
    began: int = 0
    tried: list[str] = field(default_factory=list)
    verdict_at: int = 0
    """A return after this time means that the last strategy has failed."""


class MetaManagement:
    """It has two levers: `set_threshold`, and `prompt` for a norm. Neither moves CUE."""

    def __init__(
        self,
        env: Clock,
        parameters: MindParameters,
        norms: Mapping[str, Norm],
        agenda: Agenda,
        valency: Valency | None,
        recorder: Recorder,
        set_threshold: Callable[[float], None],
        prompt: Callable[[str, int], None],
    ) -> None:
        self._env = env
        self._parameters = meta = parameters.meta
        self._filter = parameters.filter
        self._capacity = parameters.deliberative.capacity
        self._important = meta.important
        self._norms = {
            name: norm
            for name, norm in norms.items()
            if (meta.last_resort if norm.last_resort else meta.second_order)
        }
        self._agenda = agenda
        self.valency = valency
        self._record = recorder.event
        self._set_threshold = set_threshold
        self._prompt = prompt
        self._timer = Timer(env)

        self.resting = False
        self._asleep = False
        self._reviewed = 0
        self._load = self._topics_held = 0.0
        self._overload: int | None = None
        self._topics: dict[str, Topic] = {}
        self._suppressed_until = 0
        self._suppression: int | None = None
        self._commitment = NO_EVENT
        self._raises = {"load": 0.0, "task": 0.0, "suppression": 0.0}
        self._record("threshold", None, None, NO_EVENT, self._filter.threshold, detail="base")
        if meta.enabled:
            env.process(self._watch())

    def stir(self) -> None:
        """Something has happened in a mind that had gone quiet."""
        self.resting = False
        self._timer.move(self._parameters.review)

    def sleep(self, asleep: bool) -> None:
        self._asleep = asleep
        self._timer.move(0)

    def note_commitment(self, merit: float, cause: int) -> None:
        """Management has taken up, or let go of, a motivator."""
        if merit >= self._important:
            self._commitment = cause
            self._timer.move(0)
        elif self.resting:
            self.stir()

    def note_return(self, name: str, about: str | None, surfacing: int) -> None:
        if not self._parameters.enabled:
            return
        now = self._env.now
        topic = self._topics.get(name) or self._topics.setdefault(name, Topic(name, about))
        topic.returns = self._returns(topic, now) + 1
        topic.counted, topic.latest = now, surfacing
        if topic.onset is None and topic.returns >= self._parameters.perturbance:
            self._timer.move(0)

    def _returns(self, topic: Topic, now: int) -> float:
        return topic.returns * exp((topic.counted - now) / self._parameters.perturbance_memory)

    def _watch(self) -> ProcessGenerator:
        period = self._parameters.review
        delay: int | None = period
        seen = NO_EVENT
        while True:
            yield self._timer.wait(delay)
            now = self._env.now
            self._review(now)
            busy = self._agenda.latest != seen or self._agenda.adopted or self._topics
            seen = self._agenda.latest
            self.resting = not (busy or any(self._raises.values()) or self._asleep)
            delay = None if self.resting or self._asleep else period
            if self._suppression is not None:
                delay = min(period, self._suppressed_until - now)

    def _review(self, now: int) -> None:
        if self.valency is not None:
            self.valency.read(now)
        self._gauge_load(now)
        if self._suppression is not None and now >= self._suppressed_until:
            release = self._record("release", None, None, self._suppression)
            self._suppression = None
            self._raise("suppression", 0.0, release)
        for topic in list(self._topics.values()):
            self._follow(topic, now)
        task = max((motivator.merit for motivator in self._agenda.adopted), default=0.0)
        task = task if task >= self._important else 0.0
        self._raise("task", self._filter.task_gain * task, self._commitment)
        # In steps, so that the threshold does not tremble at every review.
        load = round(min(1.0, self._load) * _LOAD_STEPS) / _LOAD_STEPS
        self._raise("load", self._filter.load_gain * load, self._agenda.latest)

    def _raise(self, reason: str, amount: float, cause: int) -> None:
        raises = self._raises
        if amount != raises[reason]:
            raises[reason] = amount
            level = self._filter.threshold + raises["load"] + raises["task"] + raises["suppression"]
            self._record("threshold", None, None, cause, level, detail=reason)
            self._set_threshold(level)

    def _gauge_load(self, now: int) -> None:
        demands = self._agenda.demands()
        topics = len({motivator.about or motivator.name for motivator in demands})
        weight = 1 - exp((self._reviewed - now) / self._parameters.load_memory)
        self._reviewed = now
        self._load += weight * (len(demands) / self._capacity - self._load)
        self._topics_held += weight * (topics / self._capacity - self._topics_held)
        level = self._parameters.overload
        if self._overload is None and self._topics_held >= level:
            self._overload = self._record("overload", None, None, self._agenda.latest, topics)
            for name in self._norms_on("overload"):
                self._call_on(name, None, self._overload)
        elif self._overload is not None and self._topics_held < level / 2:
            self._record("calm", None, None, self._overload, detail="overload")
            self._overload = None

    def _follow(self, topic: Topic, now: int) -> None:
        returns = self._returns(topic, now)
        if topic.onset is None and returns >= self._parameters.perturbance:
            tone = self.valency.tone if self.valency else None
            topic.onset = self._record(
                "perturbance", topic.name, topic.about, topic.latest,
                nan if tone is None else tone, detail=self._tone(),
            )  # fmt: skip
            topic.began = topic.verdict_at = now
        if returns < self._parameters.perturbance / 8:
            del self._topics[topic.name]
            if topic.onset is not None:
                hours = (now - topic.began) / HOUR
                self._record(
                    "calm", topic.name, topic.about, topic.onset, hours, detail="perturbance"
                )
        elif topic.onset is not None and topic.counted >= topic.verdict_at and not self._asleep:
            self._try_next_strategy(topic, topic.onset, now)

    def _try_next_strategy(self, topic: Topic, onset: int, now: int) -> None:
        tone = self._tone()
        strategies = [_SUPPRESSION] if self._parameters.suppression and tone != "positive" else []
        strategies += self._norms_on("perturbance")
        if tone == "negative":
            strategies += self._norms_on("perturbance", last_resort=True)
        strategy = next((name for name in strategies if name not in topic.tried), None)
        topic.verdict_at = now + self._parameters.patience
        if strategy is None:
            topic.tried.clear()
            return
        topic.tried.append(strategy)
        if strategy == _SUPPRESSION:
            self._suppression = self._record("suppress", topic.name, topic.about, onset)
            self._suppressed_until = topic.verdict_at
            self._raise("suppression", self._filter.suppression_gain, self._suppression)
            return
        attempt = self._call_on(strategy, topic.about, onset)
        for name in self._norms_on("last-resort") if self._norms[strategy].last_resort else ():
            self._call_on(name, topic.about, attempt)

    def _tone(self) -> str | None:
        tone = self.valency.tone if self.valency else None
        if tone is None or abs(tone) <= self._parameters.indifference:
            return None
        return "positive" if tone > 0 else "negative"

    def _norms_on(self, state: str, last_resort: bool = False) -> list[str]:
        tones = ("any", self._tone())
        return [
            name
            for name, norm in self._norms.items()
            if norm.on == state and norm.last_resort == last_resort and norm.tone in tones
        ]

    def _call_on(self, name: str, about: str | None, cause: int) -> int:
        manner = "last-resort" if self._norms[name].last_resort else "norm"
        attempt = self._record("strategy", name, about, cause, detail=manner)
        self._prompt(name, attempt)
        return attempt
