"""One file an analysis: SQL, Polars and statistics in, a frame out."""
