"""Rebuilds a mind's state at any moment from its events."""
