-- One row for each occurrence of a word in `wanted`, as one sortable key: word number << 32 | sentence.
SELECT (CAST(w.word AS BIGINT) << 32) | o.sentence AS key
FROM _store.occurrences AS o
JOIN wanted AS w USING (document_id, word_id);
