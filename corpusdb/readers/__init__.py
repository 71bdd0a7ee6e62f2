"""Bytes to documents. One file a format, and no SQL."""
