from pathlib import Path

import pytest

# Each job is done or not by the toss of a coin, whose bias a study can vary.
TOSSES = """
duration = "20d"
defaults = false

[concerns.try]
rate = "12/d"
regular = true
everyday = true
plan = "try"

[plans.try]
rules = [{ do = "toss" }]

[actions.toss]
succeeds = 0.5

[[script]]
at = "10d"
event = "fact"
fact = "late"
label = "midway"
"""


@pytest.fixture
def write_study():
    """Writes a study of a scenario that runs in milliseconds."""

    def write(text="", seeds=6, name="s.toml"):
        Path("tosses.toml").write_text(TOSSES)
        Path(name).write_text(f'scenarios = "tosses.toml"\nseeds = {seeds}\n{text}')
        return name

    return write
