"""Refuses what a file sets for after the end of its own run."""

from minder.spec.errors import InputError, Key, dotted
from minder.spec.files import Layer
from minder.spec.units import format_duration, on_clock
from minder.spec.validation import author
from minder.worlds.habitat import Habitat
from minder.worlds.scenario import Scenario

LENGTHS = ("duration", "episodes", "steps")
"""The keys that say how long a run is."""


def refuse_the_unreachable(scenario: Scenario, layers: list[Layer]) -> None:
    """To shorten an inherited scenario is fine. To write past your own end is a slip."""
    script = scenario.script if isinstance(scenario, Habitat) else []
    times: list[tuple[Key, int]] = [
        (("script", index, "at"), event.at) for index, event in enumerate(script)
    ]
    for index, expectation in enumerate(scenario.expect):
        for key, window in (("window", expectation.window), ("versus", expectation.versus)):
            if window is not None:
                times.append((("expect", index, key), window[1]))
    setters = [index for index, layer in enumerate(layers) if layer.table.keys() & LENGTHS]
    for place, time in times if layers else ():
        if time > scenario.duration:
            layer = author(layers, place)
            if layers.index(layer) >= max(setters, default=0):
                length = format_duration(on_clock(scenario.duration, scenario.clock))
                length = f"`duration` is {length}" if scenario.clock == "ms" else f"it has {length}"
                raise InputError(
                    f"{layer.origin}: {dotted(place)}: {format_duration(time)} is past the end "
                    f"of the run; {length}"
                )
