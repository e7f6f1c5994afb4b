"""A seeded sweep of faults over every workflow: `python -m tests.sweep 1000`. The test suite runs a slice."""
