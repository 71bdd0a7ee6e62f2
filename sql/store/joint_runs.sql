-- One row a joint result that rests on any of the given documents.
SELECT id, analysis FROM _store.runs
WHERE is_latest IS NOT NULL AND id IN (
    SELECT run_id FROM _store.run_documents
    WHERE document_id IN (SELECT unnest(CAST($documents AS INTEGER[])))
);
