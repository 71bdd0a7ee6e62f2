-- One row for each lemma in a part, with its measures. One that the part lacks is listed if it occurs `floor` times elsewhere.
WITH counts AS (
    SELECT "group", term_id, sum(frequency)::BIGINT AS frequency, sum(documents)::BIGINT AS documents, sum(score)::BIGINT AS score
    FROM (
        SELECT "group", term_id, frequency, documents, score FROM bins SEMI JOIN parts USING ("group")
        UNION ALL
        SELECT "group", term_id, 0, 0, 0 FROM parts JOIN terms ON all_frequency >= floor
    )
    GROUP BY ALL
)
SELECT
    * EXCLUDE (term_id, floor),
    all_frequency - frequency AS reference_frequency,
    _store.log_ratio(frequency, reference_frequency, size, $whole - size) AS log_ratio,
    _store.log_likelihood(frequency, reference_frequency, size, $whole - size) AS log_likelihood,
    frequency::HUGEINT * $whole > all_frequency::HUGEINT * size AS is_over
FROM counts
JOIN terms USING (term_id)
JOIN parts USING ("group");
