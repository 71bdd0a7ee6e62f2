-- One row: how many of the results in `wanted` are still stored.
SELECT count(*) FROM _store.run_documents SEMI JOIN wanted USING (document_id, run_id);
