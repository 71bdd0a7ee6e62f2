-- One row a correction, the latest last, with the number of words that have their lemma from it,
-- or else of the mentions that have their name from it.
WITH counts AS (
    SELECT w.correction_id AS id, sum(f.frequency) AS occurrences
    FROM _store.words AS w
    JOIN _store.frequencies AS f ON f.word_id = w.id
    WHERE w.correction_id IS NOT NULL
    GROUP BY ALL
),
mentions AS (
    SELECT CAST(attributes ->> 'correction_id' AS INTEGER) AS id, count(*) AS mentions
    FROM _store.spans
    WHERE kind = 'name' AND attributes IS NOT NULL
    GROUP BY ALL
)
SELECT id, form, lemma, CAST(coalesce(occurrences, mentions, 0) AS BIGINT) AS occurrences
FROM _store.corrections
LEFT JOIN counts USING (id)
LEFT JOIN mentions USING (id)
ORDER BY id;
