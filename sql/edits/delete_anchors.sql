-- Deletes the anchors of the given documents.
DELETE FROM _store.anchors WHERE document_id IN (SELECT unnest(CAST($documents AS INTEGER[])));
