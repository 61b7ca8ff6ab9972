"""Checks that a world, a theory of value, a learner or a part of the mind keeps to its protocol."""
