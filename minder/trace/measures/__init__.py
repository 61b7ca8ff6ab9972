"""Defines the measures, and works them out from events."""
