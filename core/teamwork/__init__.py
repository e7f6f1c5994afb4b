"""Teammates who work on tasks with tools and write to each other. Start at `team.Team`."""
