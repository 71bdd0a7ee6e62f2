-- Deletes the words that no document holds.
DELETE FROM _store.words WHERE id NOT IN (SELECT word_id FROM _store.frequencies);
