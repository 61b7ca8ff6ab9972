"""One plain sentence for each event."""

import re
from collections import defaultdict
from typing import Any

from minder.core.conditions import Condition
from minder.spec.units import format_duration

MISSED = "missed: "
"""Begins the `detail` of a script event that could not happen. The reason follows."""

_SCRIPT = {
    "loss": "{about} is gone",
    "absence": "{about} goes away",
    "absence-end": "The absence of {about} ends",
    "return": "{about} returns",
    "warning": "Word comes that {about} will not be there for long",
    "change": "{about} changes",
    "suppress": "A request not to think about {about}",
    "suppress-end": "The request not to think about {about} ends",
    "gain": "A sudden gain of {value:g} to do with {about}",
    "setback": "A setback of {value:g} CUE to do with {about}",
    "threat": "A loss of {value:g} CUE is threatened, to do with {about}",
    "fall": "{about} is knocked into a ditch",
    "arrive": "{value:g} more minibots arrive",
    "cue": "A cue is presented",
    "task": "A task begins",
    "task-end": "The task ends",
    "fact": "Circumstances change",
    "fact-end": "Circumstances change back",
}

# By `detail`. A norm is called on; any other strategy has the state that it answers.
_REMEDIES = {
    "perturbance": "tries the strategy {subject} against a perturbance{of}",
    "overload": "tries the strategy {subject} against overload",
    "backlog": "tries the strategy {subject} against a backlog",
    "after-last-resort": "tries the strategy {subject} after its last resort{of}",
}

_SLIPS = {
    "slipped": ", which has slipped past suppression",
    "unguarded": ", since other work has crowded out the effort to suppress it",
}

UNREAD = "valence is no longer read"
SENTENCES = {
    "load": "what the mind knows{of} is loaded from {subject}",
    "happening": "{subject}: a {detail} of {value:.3g} to do with {about}",
    "meet": "the mind meets {about}",
    "cue": "cue: {subject}{of}",
    "bedtime": "it is time for bed",
    "sleep": "the mind falls asleep{late}",
    "wake": "the mind wakes",
    "belief": "the mind now believes: {belief}",
    "alarm": "the alarm {subject} goes off: {detail}",
    "generate": "{subject} generates a motivator of insistence {value:.2f}{wish}",
    "rerate": "{subject} re-rates its motivator to {value:.2f}",
    "withdraw": "{subject} withdraws its motivator",
    "lapse": "the motivator of {subject} lapses",
    "habit": "{subject} acts from habit: {detail}",
    "predict": "{subject} expects contact within {duration}",
    "surprise": "{subject} is surprised: no contact came",
    "judge": "the filter {verdict}",
    "surface": "{subject} surfaces at {value:.2f}{aside}",
    "preempt": "management breaks off its {detail} step{on}",
    "adopt": "management adopts {subject}, of importance {value:.2f}",
    "reject": "management rejects {subject} as {detail}",
    "postpone": "management postpones {subject}",
    "schedule": "management puts {subject} first",
    "outbid": "{subject}, which offers {value:.2f}, {loses}",
    "imagine": "management imagines a step for {subject}: {detail}",
    "devise": "management finds a way for {subject}: {detail}",
    "memorise": "memory is offered an episode, {subject}{of}, which felt like {value:+.3g} CUE",
    "recall": "a {detail} memory comes back, from {duration} ago: {subject}{of}",
    "relive": "the memory of {subject} is {detail}, at a vividness of {value:.2f}",
    "wish": "the mind wishes that {detail}",
    "hurry": "meta-management has management hurry, for {duration}",
    "assess": "meta-management now expects {value:.1f} returns in spite of {subject}",
    "expand": "management expands {subject} into the plan {detail}",
    "act": "{subject} does: {detail} ({duration})",
    "revise": "management works the news into {subject}: {value:.0%} of the way",
    "satisfy": "{subject} is satisfied",
    "fail": "the plan of {subject} fails",
    "threshold": "the threshold is now {value:.2f}, with a change in its {detail} term",
    "valence": "valence {value:+.2f}, intensity {intensity:.2f}",
    "overload": "meta-management detects overload",
    "perturbance": "meta-management detects perturbance over {subject}{aside}",
    "calm": "the {detail} is over",
    "suppress": "meta-management suppresses {subject}",
    "release": "suppression{of_subject} ends",
    "catch": "the effort of suppression catches the thought of {subject}",
    "prime": "the watch for thoughts of {subject} brings one back",
    "strategy": "meta-management {remedy}",
    "reappraise": "meta-management reappraises {subject}, as {value:.3g} times as weighty",
    "defer": "meta-management puts off working the news into {subject}",
    "threat": "{subject} fears a loss of {value:g} CUE{of}, in {detail}",
    "credence": "the mind gives a threat{of} a credence of {value:.2f}",
    "dread": "the mind sets aside {value:.3g} CUE more against the threat{of}",
    "relief": "the threat{of} is {detail}, and {value:.3g} CUE come back as relief",
    "blow": "the threat{of} comes true: a loss of {value:g} CUE",
    "signal": "{subject} gives a signal of {detail} ({value:+.3g})",
    "note": "{subject}{of}: {value:g}",
    "observe": "the learner observes {subject}{aside}",
    "inner": "the learner's {detail}, {subject}{of}: {value:.3g}",
    "step": "it takes action {subject}, for a reward of {value:g}",
    "episode": "the episode is {subject}, with a return of {value:g}{aside}",
    "move": "{subject} is at {x:.1f}, {y:.1f}",
    "transfer": "{source} pays {target} {cue:g} CUE ({detail})",
    "substate": "a new {detail}: {subject}",
    "deselect": "{subject} is deselected",
    "link": "{subject} {detail} {other}",
    "sink": "{subject} sinks into a habit",
    "rise": "{subject} rises out of habit",
    "assume": "{subject} has yet to take in the news{aside}",
    "accept": "{subject} takes in the news{aside}",
}


def script_sentence(label: str, about: str | None, event: str, value: float | None) -> str:
    if event.startswith(MISSED):
        return f"The script's {label!r} is left out, as {event.removeprefix(MISSED)}."
    text = _SCRIPT.get(event, "{event}").format(about=about, value=value, event=event)
    return f"{text}." if event.startswith(label) else f"{text} ({label})."


def sentence(
    event: dict[str, Any], units_per_cue: int, propositions: dict[str, str], cues: dict[str, str]
) -> str:
    """`event` is as `Trace.events` gives it, and `cues` has the words for those that have any."""
    row: dict[str, Any] = defaultdict(lambda: None, event)
    subject, about, detail, value = row["subject"], row["about"], row["detail"], row["value"]
    if row["kind"] == "script":
        return script_sentence(subject, about, detail, value)
    if row["kind"] == "valence" and value is None:
        return UNREAD
    row.update(
        of=f" ({about})" if about else "",
        on=f" for {subject}" if subject else "",
        of_subject=f" of {subject}" if subject else "",
        aside=f" ({detail})" if detail else "",
        cue=(row["amount"] or 0) / units_per_cue,
    )
    if row["kind"] == "belief":
        row["belief"] = Condition(subject, about, bool(value))
    elif row["kind"] == "cue":
        row["subject"] = cues.get(subject, subject)
    elif row["kind"] == "judge":
        row["verdict"] = f"bars {subject}" if value is None else f"asks {value:.2f} of {subject}"
        row["verdict"] += _SLIPS.get(detail, "")
    elif row["kind"] == "sleep":
        row["late"] = (
            f", after lying awake for {format_duration(int(value), terms=2)}" if value else ""
        )
    elif row["kind"] == "strategy":
        row["remedy"] = _REMEDIES.get(detail, "calls on {subject}{aside}").format_map(row)
    elif row["kind"] == "outbid":
        lost = "is outbid by {}" if detail == "offer" else "gives way to {}, for a deadline's sake"
        row["loses"] = lost.format(row["other"])
    elif row["kind"] == "generate":
        proposition = propositions.get(re.split("[:/]", subject)[0])
        row["wish"] = f" ({detail}: {proposition})" if proposition else ""
    elif row["kind"] == "link" and detail == "spawned":
        # The link is the same for a birth, and for an orphan that moves up.
        return f"{row['other']} comes under {subject} in the hierarchy"
    elif row["kind"] in ("act", "predict", "recall", "hurry"):
        row["duration"] = format_duration(int(value), terms=2)
    return SENTENCES.get(row["kind"], "{kind}{on}").format_map(row)
