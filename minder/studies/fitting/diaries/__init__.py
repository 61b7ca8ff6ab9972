"""Fits each person of a diary, from one table of simulated lives."""
