"""Settings, where they come from, and which of a project's commands the user trusts."""
