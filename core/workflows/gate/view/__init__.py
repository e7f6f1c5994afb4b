"""What a gate shows: its board, and the details that open from it."""
