"""The command line, derived from the methods of `Corpus`."""
