-- Counts the occurrences in `decided` by their new word ids, in the given documents.
INSERT INTO _store.frequencies
SELECT document_id, new_id, count(*), min(position)
FROM decided
WHERE document_id IN (SELECT unnest($documents))
GROUP BY ALL
ORDER BY new_id, document_id;
