-- Deletes the old rows of the `renamed` words.
DELETE FROM _store.words WHERE id IN (SELECT word_id FROM renamed);
