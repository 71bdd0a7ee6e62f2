-- Marks the files of the given documents as partly stored, so that ingest reads them again.
UPDATE _store.files
SET settings = json_merge_patch(settings, '{"recipe": {"partial": true}}')
WHERE id IN (SELECT file_id FROM _store.documents WHERE id IN (SELECT unnest($documents)));
