"""Worlds that a mind can live in."""
