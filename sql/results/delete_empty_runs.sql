-- Forgets runs that have no document left.
DELETE FROM _store.runs WHERE id NOT IN (SELECT run_id FROM _store.run_documents);
