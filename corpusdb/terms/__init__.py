"""Names and fixed phrases as units of analysis."""
