"""The tables of the bundled schedulers, apart from their compiled code."""

from minder.mind.parts.scheduler import SchedulerParameters
from minder.spec.fields import Duration, Share, written


class BidParameters(SchedulerParameters):
    """The highest offer goes first, unless that would put at risk a deadline that can be met."""

    weight: Share = 0.4
    """How much of the way from a motivator's importance up to 1 the highest bid can buy."""
    commitment: Share = 0.1
    """What a hurried one adds to its offer once begun, so that it is not lightly dropped."""
    margin: Duration = written("1h")
    """The time to spare that an earlier deadline must keep, for a higher offer to go before it."""
    brief: Duration = written("5min")
    """What takes no longer than this need leave no margin."""
    patience: Duration = written("2h")
    """How long a commitment with no deadline gives way to lower offers that have one."""
