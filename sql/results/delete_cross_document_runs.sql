-- Deletes the runs across documents that rest on any of $documents. One row a deleted run.
DELETE FROM _store.runs
WHERE is_cross_document AND id IN (
    SELECT run_id FROM _store.run_documents
    WHERE document_id IN (SELECT unnest(CAST($documents AS INTEGER[])))
)
RETURNING id;
