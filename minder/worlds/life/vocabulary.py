"""The facts, cues and signals that `life` itself supplies."""

from minder.core.repertoire import CONTACT, GONE, OVERDUE

NEAR = "near"
AWAY = "away"
FIGURE_FACTS = (NEAR, AWAY, GONE)

TASK = "task"
"""The cue that a scripted task has begun."""
BUSY = "busy"
"""The fact that one is under way."""
REMINDER = "reminder"
CUES = (CONTACT, OVERDUE, TASK, REMINDER)

HURT = "hurt"
TRIUMPH = "triumph"
