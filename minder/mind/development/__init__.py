"""How a mind grows and changes: selection, attachment and revision."""
