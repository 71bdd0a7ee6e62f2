-- One row a given document, with the three sources of its fields. The first two are JSON.
SELECT d.id, d.own_metadata, json_extract(f.settings, '$.metadata') AS tables, e.edits
FROM _store.documents AS d
JOIN _store.files AS f ON f.id = d.file_id
LEFT JOIN (
    SELECT document_id, list([field, value] ORDER BY field) AS edits FROM _store.field_edits GROUP BY ALL
) AS e ON e.document_id = d.id
WHERE d.id IN (SELECT unnest(CAST($documents AS INTEGER[])));
