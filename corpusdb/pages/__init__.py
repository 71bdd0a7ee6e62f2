"""Gathers results into the parts of a page."""
