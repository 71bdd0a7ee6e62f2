-- Forgets the absent documents of files that are gone.
DELETE FROM _store.absent_documents WHERE file_id NOT IN (SELECT id FROM _store.files);
