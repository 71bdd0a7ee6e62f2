-- Makes the views show the results by document in `wanted`.
UPDATE _store.run_documents SET is_published = true WHERE (document_id, run_id) IN (FROM wanted);
