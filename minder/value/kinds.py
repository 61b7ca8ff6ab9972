"""The theories of value that an architecture can name."""

from minder.spec.plugins import Family

VALUATIONS = Family(
    "minder.core.valuation:Valuation",
    key="kind",
    default="cle",
    bundled={
        "cle": "minder.value.libidinal:LibidinalEconomy",
        "fixed": "minder.value.fixed:Fixed",
        "bodily": "minder.value.interrupts:Bodily",
        "signals": "minder.value.interrupts:Signals",
        "concerns": "minder.value.interrupts:Concerns",
        "q-learning": "minder.value.temporal_difference:TemporalDifference",
        "governors": "minder.value.governors:GovernorVotes",
        "appraisal": "minder.value.appraisal:Appraisal",
        "selection-network": "minder.value.selectionist:Pathways",
        "xcs": "minder.value.classifiers:Classifiers",
        "hayek": "minder.value.auctions:Auctions",
    },
)
