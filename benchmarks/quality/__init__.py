"""How often a debate finds an answer that follows only from its seats' dossiers taken together."""
