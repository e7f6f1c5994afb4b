"""The debate. Start at `workflow.Debate`."""
