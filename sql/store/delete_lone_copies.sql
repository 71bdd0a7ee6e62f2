-- Deletes the records of the copies whose text is no longer stored.
DELETE FROM _store.copies WHERE digest NOT IN (SELECT digest FROM _store.files);
