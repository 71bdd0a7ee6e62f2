-- One row for each titled section of the given documents, with its first sentence and word.
SELECT s.document_id, c.title, s.sentence, min(o.position) AS position
FROM (
    SELECT document_id, section, min(sentence) AS sentence
    FROM _store.sentences
    WHERE document_id IN (SELECT unnest($documents))
    GROUP BY ALL
) AS s
JOIN _store.sections AS c USING (document_id, section)
JOIN _store.occurrences AS o USING (document_id, sentence)
WHERE c.title IS NOT NULL
GROUP BY ALL
ORDER BY s.document_id, s.sentence;
