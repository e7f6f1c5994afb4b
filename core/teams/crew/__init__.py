"""A crew of teammates that a workflow composes and gives tasks to. Start at `crew.Crew`."""
