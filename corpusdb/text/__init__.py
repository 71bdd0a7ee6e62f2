"""Documents to sentence and occurrence frames. No SQL."""
