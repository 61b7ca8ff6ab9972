"""Builds worlds and minds from their specifications, and runs them."""
