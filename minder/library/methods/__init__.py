"""The methods table of a trace, a study or a fit."""
