"""Fits parameters to a user's data."""
