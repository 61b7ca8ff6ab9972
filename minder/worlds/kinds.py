"""The worlds that a scenario can name."""

from minder.spec.plugins import Family

WORLDS = Family(
    "minder.worlds.world:World",
    key="world",
    default="life",
    bundled={
        "life": "minder.worlds.life.world:Life",
        "nursery": "minder.worlds.nursery.world:Nursery",
        "pond": "minder.worlds.pond.world:Pond",
        "tileworld": "minder.tileworld.world:Tileworld",
        "gymnasium:": "minder.worlds.tasks.scenario:StepTasks",
    },
)
