"""The screen and the command line."""

import os

# Textual reads this on import. At its default of 60, a key typed just after a paint waits up to 33 ms to show.
os.environ.setdefault("TEXTUAL_FPS", "240")
