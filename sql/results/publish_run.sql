-- Makes the views of an analysis across documents show this run alone.
UPDATE _store.run_documents SET is_published = (run_id = $id)
WHERE run_id IN (SELECT id FROM _store.runs WHERE analysis = $analysis) AND is_published != (run_id = $id);
