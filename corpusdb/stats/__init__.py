"""Statistics on arrays. No input or output."""
