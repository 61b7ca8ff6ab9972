"""Meta-management, with the bundled strategies."""
