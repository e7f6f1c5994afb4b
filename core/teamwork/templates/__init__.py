"""Teams as data: who sits, and what they do in which order."""
