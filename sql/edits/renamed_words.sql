-- One row a word all of whose occurrences, and no others, become a word that has none yet.
WITH moves AS (
    SELECT word_id, new_id, count(*) AS frequency FROM decided GROUP BY word_id, new_id
    QUALIFY count(*) OVER (PARTITION BY new_id) = 1
),
totals AS (
    SELECT word_id, sum(frequency) AS frequency
    FROM _store.frequencies
    WHERE word_id IN (SELECT word_id FROM moves UNION SELECT new_id FROM moves)
    GROUP BY ALL
)
SELECT word_id, new_id
FROM moves
JOIN totals USING (word_id, frequency)
WHERE new_id NOT IN (SELECT word_id FROM totals);
