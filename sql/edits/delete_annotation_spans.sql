-- Deletes the annotation spans of the given documents.
DELETE FROM _store.spans
WHERE kind = 'annotation' AND document_id IN (SELECT unnest(CAST($documents AS INTEGER[])));
