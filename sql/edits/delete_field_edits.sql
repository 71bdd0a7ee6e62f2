-- Deletes the edits of each document's field in `edits`, or of all its fields if that is NULL.
-- One row an edit deleted.
DELETE FROM _store.field_edits
WHERE (document_id, field) IN (SELECT (document_id, field) FROM edits WHERE field IS NOT NULL)
    OR document_id IN (SELECT document_id FROM edits WHERE field IS NULL)
RETURNING field;
