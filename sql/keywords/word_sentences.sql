-- One row an occurrence of a word in `wanted`: its row there and its sentence, in one sortable number.
SELECT (CAST(w.word AS BIGINT) << 32) | o.sentence AS key
FROM _store.occurrences AS o
JOIN wanted AS w USING (document_id, word_id);
