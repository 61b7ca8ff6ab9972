"""Answers questions about single events: why they happened, and where two runs differ."""
