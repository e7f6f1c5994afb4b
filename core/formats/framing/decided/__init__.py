"""A record or an RFC as a framing. Only what is known to come before a decision is kept; the rest is withheld."""
