"""The teams that only read: a template's stages, from claims through challenges and votes to a report."""
