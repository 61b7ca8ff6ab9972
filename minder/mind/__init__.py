"""A mind: layers that know each other only by their roles, and parts that can be replaced."""
