"""The motivators that wait for attention, and the bundled filters."""
