"""Cheap, parallel, and never in need of attention: generactivators, alarms and reflexes."""
