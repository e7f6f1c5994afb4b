"""A run is an append-only journal of typed events. Everything else is computed from it."""
