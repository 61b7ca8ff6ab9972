"""Many runs at once: designs, execution, statistics, fitting and claims."""
