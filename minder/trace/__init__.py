"""Traces: their schema, writing, reading, replay and measures."""
