"""The guests' page: its server, and the page itself in `static/`."""
