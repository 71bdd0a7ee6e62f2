-- Deletes the records of the copies at the paths in `paths`.
DELETE FROM _store.copies WHERE path IN (SELECT path FROM paths);
