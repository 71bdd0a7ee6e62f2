-- One row a correction, the latest last, with the number of words that have their lemma from it.
WITH counts AS (
    SELECT w.correction_id AS id, sum(f.frequency) AS occurrences
    FROM _store.words AS w
    JOIN _store.frequencies AS f ON f.word_id = w.id
    WHERE w.correction_id IS NOT NULL
    GROUP BY ALL
)
SELECT id, form, lemma, CAST(coalesce(occurrences, 0) AS BIGINT) AS occurrences
FROM _store.corrections
LEFT JOIN counts USING (id)
ORDER BY id;
