"""The three layers, the filter, and the selective system that grows substates."""
