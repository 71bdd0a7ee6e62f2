-- One row for each run deleted: the cross-document runs that used any of $documents.
DELETE FROM _store.runs
WHERE is_cross_document AND id IN (
    SELECT run_id FROM _store.run_documents
    WHERE document_id IN (SELECT unnest(CAST($documents AS INTEGER[])))
)
RETURNING id;
