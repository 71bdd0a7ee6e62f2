"""The positional index: the corpus's words as arrays, in files beside the database."""
