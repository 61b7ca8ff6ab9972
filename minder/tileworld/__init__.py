"""Tileworld, and a scheduler that was made for it. They use only Minder's public names."""
