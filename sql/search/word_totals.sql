-- One row for each distinct word of the given documents, with its total frequency.
SELECT word_id, CAST(sum(frequency) AS BIGINT) AS frequency
FROM _store.frequencies
WHERE document_id IN (SELECT unnest($documents))
GROUP BY word_id;
