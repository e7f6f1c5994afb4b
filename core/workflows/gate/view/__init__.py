"""What a gate shows: its board, and the sheets that open from it."""
