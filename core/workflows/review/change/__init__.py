"""What is under review, read from git once, when the run starts."""
