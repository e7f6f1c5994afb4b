"""A review in the room."""
