"""The lead reads the repository and drafts a plan, from a decision, a request or a plan in prose."""
