-- One row for each word of `running` that is in `wanted`, as one sortable key: word number << 32 | sentence.
SELECT (CAST(w.word AS BIGINT) << 32) | o.sentence AS key
FROM running AS o
JOIN wanted AS w USING (document_id, word_id);
