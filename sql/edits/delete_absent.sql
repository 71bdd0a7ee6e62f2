-- Forgets that the given documents are absent.
DELETE FROM _store.absent_documents WHERE id IN (SELECT unnest($documents));
