"""Runs a study's jobs on workers, and keeps their results in its folder."""
