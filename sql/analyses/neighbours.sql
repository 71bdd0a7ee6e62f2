-- One row a place in `places` that has a word.
SELECT p.index, o.word_id FROM _store.occurrences AS o JOIN places AS p USING (document_id, position);
