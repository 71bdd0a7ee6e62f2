-- One row for each run deleted: those on a typed word that cover any of $documents.
DELETE FROM _store.runs
WHERE NOT is_cross_document AND subject != '' AND id IN (
    SELECT run_id FROM _store.run_documents
    WHERE document_id IN (SELECT unnest(CAST($documents AS INTEGER[])))
)
RETURNING id;
