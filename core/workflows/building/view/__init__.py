"""What a build shows and reports."""
