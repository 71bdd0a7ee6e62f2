"""Files to stored documents: find, plan, parse, commit."""
