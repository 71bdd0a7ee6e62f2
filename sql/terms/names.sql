-- One row for each mention of a name in the documents of `selected`.
SELECT document_id, first_position, last_position - first_position + 1 AS size, label
FROM _store.spans SEMI JOIN selected USING (document_id)
WHERE kind = 'name';
