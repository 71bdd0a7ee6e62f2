-- Marks the anchors of absent documents as holding no words.
UPDATE _store.anchors SET status = 'changed'
WHERE status IN ('intact', 'moved') AND document_id IN (SELECT id FROM _store.absent_documents);
