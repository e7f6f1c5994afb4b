"""How Plenum looks: its themes and TCSS."""
