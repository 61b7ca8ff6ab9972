"""Theories of value, each behind the Valuation protocol."""
