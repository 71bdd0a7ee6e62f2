-- One row a document of the given files.
SELECT id FROM _store.documents WHERE file_id IN (SELECT unnest($files));
