"""Shell commands: which may run, and the limits within which they do."""
