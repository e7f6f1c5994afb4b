"""Tools that seats call, and the loop that calls them. No workflow is imported here, so any of them can use it."""
