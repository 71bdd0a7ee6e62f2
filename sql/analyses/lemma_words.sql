-- One row a given document that holds the lemma, with the ids of its forms there.
SELECT f.document_id, w.lemma, d.sentences AS length, list(w.id) AS word_ids
FROM _store.frequencies AS f
JOIN _store.words AS w ON w.id = f.word_id
JOIN _store.documents AS d ON d.id = f.document_id
WHERE w.lemma = $lemma AND f.document_id IN (SELECT unnest(CAST($documents AS INTEGER[])))
GROUP BY ALL
ORDER BY f.document_id;
