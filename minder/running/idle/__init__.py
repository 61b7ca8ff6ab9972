"""Which keys have no effect on a run, and why."""
