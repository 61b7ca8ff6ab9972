"""The facts, cues and signals that `life` itself supplies."""

from minder.core.repertoire import CONTACT, FAILING, GONE, OVERDUE

NEAR = "near"
AWAY = "away"
FIGURE_FACTS = (NEAR, AWAY, FAILING, GONE)

TASK = "task"
"""The cue that a scripted task has begun."""
BUSY = "busy"
"""The fact that one is under way."""
REMINDER = "reminder"
CUES = (CONTACT, OVERDUE, TASK, REMINDER)

HURT = "hurt"
TRIUMPH = "triumph"
