"""The deliberative layer, with the bundled schedulers and planners."""
