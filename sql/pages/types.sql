-- One row: how many distinct lemmas the given documents have.
SELECT count(DISTINCT w.lemma_id)
FROM _store.frequencies AS f
JOIN _store.words AS w ON w.id = f.word_id
WHERE f.document_id IN (SELECT unnest($documents));
