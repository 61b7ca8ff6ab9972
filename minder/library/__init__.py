"""Lists, shows, starts, checks and documents specification files of every kind."""
