"""A run as a file for other people: Markdown, one HTML page, or a journal that `replay` opens anywhere."""
