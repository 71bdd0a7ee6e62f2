-- One row an old, absent or new document of those of the new `files` that replace a file with $edited
-- documents. Its file_id is that of the new file, and its fingerprint a hash of its text and own fields.
WITH replaced AS (
    SELECT old.id AS old_id, new.id AS new_id
    FROM files AS new
    JOIN _store.files AS old ON old.path = new.path AND old.id != new.id
    WHERE old.id IN (
        SELECT file_id FROM _store.documents WHERE id IN (SELECT unnest($edited))
        UNION SELECT file_id FROM _store.absent_documents
    )
),
stored AS (
    SELECT d.*, new_id, 'old' AS generation FROM _store.documents AS d JOIN replaced ON file_id = old_id
    UNION ALL
    SELECT d.*, new_id, 'new' FROM _store.documents AS d JOIN replaced ON file_id = new_id
),
texts AS (
    -- Only the parts of a file need telling apart. Unlike hash, md5 is the same in every DuckDB.
    SELECT document_id AS id, bit_xor(md5_number_lower(sentence || ' ' || text)) AS digest
    FROM _store.sentences
    WHERE document_id IN (SELECT id FROM stored WHERE part != '')
    GROUP BY ALL
)
SELECT id, new_id AS file_id, part, name, xor(digest, md5_number_lower(own_metadata)) AS fingerprint, generation
FROM stored
LEFT JOIN texts USING (id)
UNION ALL
SELECT id, new_id, part, name, fingerprint, 'absent'
FROM _store.absent_documents
JOIN replaced ON file_id = old_id;
