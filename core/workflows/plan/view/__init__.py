"""What the drafting of a plan shows."""
