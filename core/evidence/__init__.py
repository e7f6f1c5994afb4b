"""Sources that seats may quote, and the check that a quote is really in one."""

from plenum.core.evidence.loading import Evidence, load_evidence
from plenum.core.evidence.quotes import Quoted, QuoteIndex, Source
from plenum.core.evidence.secrets import is_secret

__all__ = ["Evidence", "QuoteIndex", "Quoted", "Source", "is_secret", "load_evidence"]
