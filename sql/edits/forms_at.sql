-- One row a word at a `wanted` position, spelled as anchors spell it.
SELECT document_id, position, replace(form, ' ', chr(160)) AS form
FROM _store.occurrences
SEMI JOIN wanted USING (document_id, position)
JOIN _store.words ON id = word_id
WHERE document_id BETWEEN $first AND $last;
