-- Deletes the counts of the `candidates` in the given documents.
DELETE FROM _store.frequencies
WHERE word_id IN (FROM candidates) AND document_id IN (SELECT unnest($documents));
