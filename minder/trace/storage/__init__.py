"""The file of a trace: its format, and how it is written and read."""
