-- One row a document, stored or absent, that has edits of its own.
SELECT id, name
FROM (SELECT id, name FROM _store.documents UNION ALL SELECT id, name FROM _store.absent_documents)
WHERE id IN (
    SELECT document_id FROM _store.anchors
    UNION SELECT document_id FROM _store.field_edits
    UNION SELECT document_id FROM _store.corrected_documents
);
