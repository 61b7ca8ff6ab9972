"""The bundled planners."""

from minder.mind.parts.planner import Planner


class LookUp(Planner):
    """MINDER1: a motivator has its producer's plan, or none."""
