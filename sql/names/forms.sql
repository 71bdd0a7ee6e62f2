-- One row a distinct word of those that are `used`.
SELECT id, form FROM _store.words WHERE id IN (SELECT word FROM used);
