-- One row for each document of `words`, with the label of its bursts. The label is in quotes unless the hits are
-- exactly the occurrences of that lemma, so that they are not mistaken for the bursts that `keywords` stores.
WITH totals AS (
    SELECT q.document_id, sum(f.frequency) AS total
    FROM words AS q
    JOIN _store.words AS w USING (lemma)
    JOIN _store.frequencies AS f ON f.document_id = q.document_id AND f.word_id = w.id
    GROUP BY ALL
)
SELECT document_id, if(hits = total, lemma, '“' || lemma || '”') AS lemma, sentences AS length
FROM words
LEFT JOIN totals USING (document_id)
ORDER BY index;
