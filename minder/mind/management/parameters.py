"""The tables of the bundled schedulers, apart from their compiled code."""

from minder.mind.parts.scheduler import SchedulerParameters
from minder.spec.fields import Duration, Share, written


class BidParameters(SchedulerParameters):
    """What fits is done by earliest deadline. Where not all of it fits, the highest offers win."""

    weight: Share = 0.4
    """How much of the way from a motivator's importance up to 1 the highest bid can buy."""
    commitment: Share = 0.1
    """What a hurried one adds to its offer once begun, so that it is not lightly dropped."""
    brief: Duration = written("5min")
    """What takes no longer than this goes ahead of lower offers that can wait for it."""
    patience: Duration = written("2h")
    """How long a commitment with no deadline gives way to lower offers that have one."""
