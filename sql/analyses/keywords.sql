-- One row a stored keyword of the given documents, best first.
SELECT * EXCLUDE (run_id, rank, bic_kww, bic_poisson)
FROM _store.keywords
WHERE document_id IN (SELECT unnest($documents))
ORDER BY document_id, rank;
