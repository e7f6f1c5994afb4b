"""Turns a board into rows of text. Nothing here needs a terminal or a widget."""
