-- One row a path from which one of the given documents can be read: its file's, or a copy's.
WITH chosen AS (
    SELECT f.path, f.digest, d.part
    FROM _store.documents AS d
    JOIN _store.files AS f ON f.id = d.file_id
    WHERE d.id IN (SELECT unnest($documents))
)
SELECT path, part FROM chosen
UNION
SELECT c.path, part FROM chosen JOIN _store.copies AS c USING (digest);
