"""Routing: the lead reports facts about a request, and code picks who does it."""
