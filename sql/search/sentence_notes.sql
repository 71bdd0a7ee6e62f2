-- One row for each speaker's name and each stage direction that belongs before a sentence of a document, from $first on.
-- A direction after the last word belongs before the sentence that would follow.
WITH words AS (
    SELECT position, sentence FROM _store.occurrences
    WHERE document_id = $document AND sentence >= $first AND sentence < $first + $count
    UNION ALL
    SELECT words + 1, sentences + 1 FROM _store.documents WHERE id = $document
)
SELECT sentence, kind, label
FROM _store.spans AS s
JOIN words ON position = first_position
WHERE document_id = $document AND kind IN ('speech', 'direction') AND label IS NOT NULL
ORDER BY position, kind, s.rowid;
