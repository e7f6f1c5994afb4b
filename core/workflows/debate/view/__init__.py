"""How a debate is shown: its board, and the sheets that open from it."""
