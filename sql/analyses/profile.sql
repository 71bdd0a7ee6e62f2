-- One row a stored profile of the given documents.
SELECT p.document_id, d.words, p.types, d.words / d.sentences AS sentence_length, p.mattr, p.mtld, p.yule_k
FROM _store.profile AS p
JOIN _store.documents AS d ON d.id = p.document_id
WHERE p.document_id IN (SELECT unnest($documents));
