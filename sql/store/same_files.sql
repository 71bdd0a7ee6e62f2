-- One row a stored file with the path or the bytes of a file in `staged`.
SELECT id FROM _store.files
WHERE path IN (SELECT path FROM staged) OR digest IN (SELECT digest FROM staged);
