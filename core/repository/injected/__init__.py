"""Scripts that run in the project's Python, not in Plenum's. They keep to Python 3.7 and its standard library."""
