-- One row: how many of the given documents are still stored.
SELECT count(*) FROM _store.documents WHERE id IN (SELECT unnest($documents));
