"""The question of a debate, read from Markdown, YAML or an earlier record."""
