-- One row a stored word.
SELECT id AS word_id, form FROM _store.words;
