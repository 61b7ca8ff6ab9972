"""The contracts of the parts that an architecture chooses, and what each part can see."""
