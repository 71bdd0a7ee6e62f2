-- Deletes the records of files that have no document left.
DELETE FROM _store.files WHERE id NOT IN (SELECT file_id FROM _store.documents);
