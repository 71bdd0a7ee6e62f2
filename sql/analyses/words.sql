-- One row a distinct word of the given documents.
SELECT id, form, lemma
FROM _store.words
WHERE id IN (SELECT word_id FROM _store.frequencies WHERE document_id IN (SELECT unnest($documents)));
