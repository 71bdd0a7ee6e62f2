-- One row a word of a document, in order, spelled as anchors spell it.
SELECT replace(w.form, ' ', chr(160)) AS form
FROM _store.occurrences AS o
JOIN _store.words AS w ON w.id = o.word_id
WHERE o.document_id = $document
ORDER BY o.position;
