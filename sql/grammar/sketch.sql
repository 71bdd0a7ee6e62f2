-- One row a term in a relation to the word of a `side`, 0 or 1, in a part; ranked. `pairs` has each
-- time that they meet, `sizes` each word's hits in each part, and `texts` each text's part.
WITH counts AS (
    SELECT part, relation, term, lemma, count(*) FILTER (side = 0) AS a, count(*) FILTER (side = 1) AS b
    FROM pairs
    GROUP BY ALL
),
totals AS (
    SELECT t.part, w.lemma, sum(f.frequency) AS total
    FROM _store.frequencies AS f
    JOIN texts AS t USING (document_id)
    JOIN _store.words AS w ON w.id = f.word_id
    WHERE w.lemma IN (SELECT lemma FROM counts)
    GROUP BY ALL
)
SELECT
    part,
    relation,
    term,
    a AS frequency,
    _store.log_dice(nullif(a, 0), hits, total) AS log_dice,
    b AS other_frequency,
    _store.log_dice(nullif(b, 0), other_hits, total) AS other_log_dice,
    if(least(hits, other_hits) > 0, _store.log_ratio(a, b, nullif(hits, 0), nullif(other_hits, 0)), NULL) AS log_ratio
FROM counts
JOIN totals USING (part, lemma)
JOIN sizes USING (part)
WHERE a + b >= $min_frequency
ORDER BY part, list_position($relations, relation), greatest(log_dice, other_log_dice) DESC, term;
