"""The inspection that a plan passes before a team may build it."""
