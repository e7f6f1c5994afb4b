"""What a reading team shows."""
