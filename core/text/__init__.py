"""Text as people and models write it: encodings, YAML, Markdown, quotes and names."""
