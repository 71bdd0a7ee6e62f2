"""Search queries to patterns of words. No SQL."""
