"""Stores the user's edits, applies them, and carries them over when a file is read again."""
