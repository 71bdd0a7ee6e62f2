-- One row for each of the `candidates` that is a fixed phrase in its pool of texts. a, b and c are lemma ids; c is 0 for
-- two words. Where two overlap, the lower `rank` wins: the longer, then the more frequent.
WITH sizes AS (SELECT pool, sum(words) AS words FROM pools GROUP BY pool),
frequent AS MATERIALIZED (
    SELECT pool, a, b, c, bool_or(has_link) AS has_link, sum(frequency) AS frequency, words
    FROM candidates JOIN sizes USING (pool)
    GROUP BY pool, a, b, c, words
    HAVING sum(frequency) >= greatest($fewest, words / $words_for_one)
),
totals AS MATERIALIZED (
    SELECT pool, lemma_id, any_value(lemma) AS lemma, sum(frequency) AS total
    FROM _store.frequencies
    JOIN pools USING (document_id)
    JOIN _store.words AS w ON w.id = word_id
    WHERE lemma_id IN (SELECT unnest([a, b, c]) FROM frequent)
    GROUP BY pool, lemma_id
)
SELECT f.pool, a, b, c, row_number() OVER (ORDER BY f.pool, c > 0 DESC, frequency DESC, x.lemma, y.lemma, z.lemma) AS rank
FROM frequent AS f
JOIN totals AS x ON (x.pool, x.lemma_id) = (f.pool, a)
JOIN totals AS y ON (y.pool, y.lemma_id) = (f.pool, b)
JOIN totals AS z ON (z.pool, z.lemma_id) = (f.pool, if(c > 0, c, b))
WHERE a != z.lemma_id
    AND frequency >= $share * least(x.total, z.total, if(has_link, NULL, y.total))
    AND frequency * words >= $lift * x.total * z.total;
