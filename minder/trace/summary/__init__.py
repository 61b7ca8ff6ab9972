"""Tells what happened in a whole run."""
