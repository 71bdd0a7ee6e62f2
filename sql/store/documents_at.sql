-- One row a document of the files at the paths in `paths`.
SELECT d.id, d.file_id
FROM _store.documents AS d
JOIN _store.files AS f ON f.id = d.file_id
WHERE f.path IN (SELECT path FROM paths);
