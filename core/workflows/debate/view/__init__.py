"""How a debate is shown: its board, and the details that open from it."""
