"""The selection that an analysis works on, and the runner of analyses."""
