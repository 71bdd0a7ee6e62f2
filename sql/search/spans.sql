-- One row for each word in `wanted`, with its offset and length in its sentence's text.
SELECT p.index, o.sentence, o.start, length(w.form) AS size
FROM wanted AS p
JOIN _store.occurrences AS o USING (document_id, position)
JOIN _store.words AS w ON w.id = o.word_id
ORDER BY p.index, o.position;
