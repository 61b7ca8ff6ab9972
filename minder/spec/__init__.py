"""Reading specification files: units, layering, validation and errors."""
