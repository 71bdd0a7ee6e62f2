-- One row for each lemma, group of units and bin of similar scores, with its counts there.
-- A score is the square root of the relative frequency in a unit, such as a document, in billionths: whole numbers add up
-- alike in any order. With $exact, a bin holds one score; otherwise bins widen away from the mean.
WITH cells AS MATERIALIZED (
    SELECT "group", term_id, frequency, CAST(1e9 * sqrt(frequency / words) AS BIGINT) AS score
    FROM (
        SELECT g.unit, g."group", g.words, w.lemma_id AS term_id,
            CAST(sum(f.frequency) AS INTEGER) AS frequency
        FROM _store.frequencies AS f
        JOIN _store.words AS w ON w.id = f.word_id
        JOIN grouped AS g USING (document_id)
        ANTI JOIN ignored AS i ON i.language = g.language AND i.word_id = f.word_id
        GROUP BY ALL
    )
),
terms AS (
    SELECT
        term_id,
        CAST(sum(score) AS DOUBLE) / $documents AS mean,
        sqrt(greatest(CAST(sum(score * score) AS DOUBLE) / $documents - mean * mean, 1)) AS deviation
    FROM cells
    GROUP BY term_id
    HAVING sum(frequency) >= $min_frequency
)
SELECT
    "group",
    term_id,
    CAST(if($exact, score, 4 * asinh((score - mean) / deviation)) AS INTEGER) AS bin,
    CAST(sum(frequency) AS BIGINT) AS frequency,
    CAST(count(*) AS INTEGER) AS documents,
    CAST(sum(score) AS BIGINT) AS score,
    CAST(min(score) AS INTEGER) AS low,
    CAST(max(score) AS INTEGER) AS high
FROM cells
JOIN terms USING (term_id)
GROUP BY ALL;
