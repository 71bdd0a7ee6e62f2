"""The web server: a thin layer over `Corpus` and the report's pages."""
