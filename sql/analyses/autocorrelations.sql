-- One row a stored curve of the given lemmas in the given documents.
SELECT document_id, lemma, observed, fitted
FROM _store.autocorrelations
WHERE document_id IN (SELECT unnest($documents)) AND lemma IN (SELECT unnest($lemmas))
ORDER BY document_id, lemma;
