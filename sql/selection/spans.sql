-- One row for each span of one kind in the documents of `selected`. `attributes` lists the values at the JSON $paths.
SELECT document_id, first_position, last_position, label, json_extract_string(attributes, CAST($paths AS VARCHAR[])) AS attributes
FROM _store.spans SEMI JOIN selected USING (document_id)
WHERE kind = $kind;
