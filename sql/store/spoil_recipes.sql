-- A file that loses some of its documents no longer counts as read, so that ingest restores them.
UPDATE _store.files
SET settings = json_merge_patch(settings, '{"recipe": {"partial": true}}')
WHERE id IN (SELECT file_id FROM _store.documents WHERE id IN (SELECT unnest($documents)));
