-- One row a document of the given files.
SELECT id, file_id, own_metadata FROM _store.documents WHERE file_id IN (SELECT unnest($files));
