"""What every other package shares: protocols, motivators, the graph, the ledger and time."""
