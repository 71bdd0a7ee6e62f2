-- Takes the absent documents from the given documents' files, so that their edits are erased too.
UPDATE _store.absent_documents SET file_id = 0
WHERE file_id IN (SELECT file_id FROM _store.documents WHERE id IN (SELECT unnest($documents)));
