-- One row an anchor of the given documents.
FROM _store.anchors WHERE document_id IN (SELECT unnest(CAST($documents AS INTEGER[])));
