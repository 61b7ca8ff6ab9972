"""The facts, cues and signals that `life` itself supplies."""

from minder.core.repertoire import OVERDUE, Fact

GONE = "gone"
FAILING = "failing"
NEWS = {GONE: Fact(news="loss"), FAILING: Fact(news="warning")}
NEAR = "near"
AWAY = "away"
FIGURE_FACTS = (NEAR, AWAY, FAILING, GONE)

CONTACT = "contact"
"""The cue that a figure has turned up."""
TASK = "task"
"""The cue that a scripted task has begun."""
BUSY = "busy"
"""The fact that one is under way."""
REMINDER = "reminder"
CUES = (CONTACT, OVERDUE, TASK, REMINDER)

HURT = "hurt"
TRIUMPH = "triumph"
