-- One row a run of $size terms within a sentence, among the $most commonest and their ties.
-- Words are stored in the text's order, which lead() follows. `terms` has a row for word 0 too,
-- which fills the unused places.
WITH runs AS (
    SELECT
        document_id,
        word_id AS w1,
        lead(word_id, 1) OVER () AS w2,
        if($size > 2, lead(word_id, 2) OVER (), 0) AS w3,
        if($size > 3, lead(word_id, 3) OVER (), 0) AS w4,
        if($size > 4, lead(word_id, 4) OVER (), 0) AS w5,
        if($size > 5, lead(word_id, 5) OVER (), 0) AS w6,
        lead(sentence, $size - 1) OVER () = sentence
            AND lead(position, $size - 1) OVER () = position + $size - 1 AS is_whole
    FROM _store.occurrences
    WHERE document_id IN (SELECT unnest($documents))
),
grams AS MATERIALIZED (
    SELECT document_id, a.term_id AS t1, b.term_id AS t2, c.term_id AS t3, d.term_id AS t4, e.term_id AS t5, f.term_id AS t6
    FROM runs
    JOIN terms AS a ON a.word_id = w1
    JOIN terms AS b ON b.word_id = w2
    JOIN terms AS c ON c.word_id = w3
    JOIN terms AS d ON d.word_id = w4
    JOIN terms AS e ON e.word_id = w5
    JOIN terms AS f ON f.word_id = w6
    WHERE is_whole
),
totals AS MATERIALIZED (
    SELECT t1, t2, t3, t4, t5, t6, count(*) AS total FROM grams GROUP BY ALL HAVING total >= $floor
),
best AS (
    FROM totals WHERE total >= (SELECT min(total) FROM (SELECT total FROM totals ORDER BY 1 DESC LIMIT $most))
)
SELECT t1, t2, t3, t4, t5, t6, total AS frequency, count(*) AS documents,
    greatest(round(1 - sum(least(n / total, share)), 12), 0) AS dispersion
FROM (
    SELECT t1, t2, t3, t4, t5, t6, total, document_id, count(*) AS n
    FROM grams JOIN best USING (t1, t2, t3, t4, t5, t6)
    GROUP BY ALL
)
JOIN shares USING (document_id)
GROUP BY ALL;
