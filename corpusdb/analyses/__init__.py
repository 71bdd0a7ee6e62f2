"""The analyses, one package a family. Each package's `__init__.py` declares its analyses."""
