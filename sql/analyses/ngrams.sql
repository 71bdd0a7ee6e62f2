-- One row a run of $size terms within a sentence, among the $most commonest and their ties.
-- Row n of `terms` is word n's term, or NULL if it is left out. Each key holds two terms.
-- Words are stored in the text's order, which lead() follows.
WITH lookup AS MATERIALIZED (SELECT list(term_id ORDER BY word_id) AS terms FROM terms),
words AS (
    SELECT
        document_id,
        CAST(sentence AS BIGINT) << 32 | position AS place,
        (FROM lookup)[word_id] AS term
    FROM _store.occurrences
    WHERE document_id IN (SELECT unnest($documents))
),
runs AS (
    SELECT document_id, a, b, c
    FROM (
        SELECT
            document_id,
            CAST(term AS BIGINT) << 32 | lead(term, 1) OVER () AS a,
            if($size > 2, CAST(lead(term, 2) OVER () AS BIGINT) << 32, 0)
                | if($size > 3, lead(term, 3) OVER (), 0) AS b,
            if($size > 4, CAST(lead(term, 4) OVER () AS BIGINT) << 32, 0)
                | if($size > 5, lead(term, 5) OVER (), 0) AS c,
            lead(place, $size - 1) OVER () - place AS span
        FROM words
    )
    WHERE span = $size - 1 AND a | b | c IS NOT NULL
),
totals AS MATERIALIZED (
    SELECT a, b, c, count(*) AS total FROM runs GROUP BY ALL HAVING total >= $floor
),
best AS MATERIALIZED (
    FROM totals
    WHERE total >= (SELECT min(total) FROM (SELECT total FROM totals ORDER BY 1 DESC LIMIT $most))
)
SELECT
    a,
    b,
    c,
    total AS frequency,
    count(*) AS documents,
    greatest(round(1 - sum(least(n / total, share)), 12), 0) AS dispersion
FROM (
    SELECT a, b, c, total, document_id, count(*) AS n
    FROM runs JOIN best USING (a, b, c)
    GROUP BY ALL
)
JOIN shares USING (document_id)
GROUP BY ALL;
