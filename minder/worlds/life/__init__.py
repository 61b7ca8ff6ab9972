"""Everyday life: days and nights, concerns, cues, figures and scripted events."""
