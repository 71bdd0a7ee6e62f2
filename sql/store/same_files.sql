-- One row a file in `staged` that is already stored from the same bytes, read in the same way.
SELECT path
FROM staged AS s
JOIN _store.files AS f USING (path, digest)
WHERE json_extract(s.settings, '$.recipe') = json_extract(f.settings, '$.recipe');
