"""The parts that an architecture can name."""

from minder.spec.plugins import Family

FILTERS = Family(
    "minder.mind.parts.filter:Filter",
    key="kind",
    default="topics",
    bundled={
        "threshold": "minder.mind.attention.filters:OneThreshold",
        "topics": "minder.mind.attention.filters:TopicThresholds",
        "ratchet": "minder.mind.attention.filters:Ratchet",
    },
)
SCHEDULERS = Family(
    "minder.mind.parts.scheduler:Scheduler",
    key="kind",
    default="bids",
    bundled={
        "bids": "minder.mind.management.bids:ByBids",
        "importance": "minder.mind.management.schedulers:ByImportance",
        "arrival": "minder.mind.management.schedulers:ByArrival",
        "insistence": "minder.mind.management.schedulers:ByInsistence",
        "payoff": "minder.tileworld.payoff:ByPayoff",
    },
)
PLANNERS = Family(
    "minder.mind.parts.planner:Planner",
    key="kind",
    default="search",
    bundled={
        "search": "minder.mind.management.planners:Searcher",
        "look-up": "minder.mind.management.planners:LookUp",
    },
)
MEMORIES = Family(
    "minder.mind.parts.memory:Memory",
    key="kind",
    default="activation",
    bundled={
        "activation": "minder.mind.development.memories:Activation",
        "none": "minder.mind.development.memories:Amnesia",
    },
)
STRATEGIES = Family(
    "minder.mind.parts.strategy:Strategy",
    key="kind",
    default=None,
    bundled={
        "suppress": "minder.mind.meta.strategies:Suppress",
        "norms": "minder.mind.meta.strategies:CallOnNorms",
        "hurry": "minder.mind.meta.strategies:Hurry",
    },
)
