"""Frames to tables, charts and HTML. Computes nothing."""
