-- One row for each term of `terms` in the documents of `shares`. Gries's DP, ½ Σ|a − b|, equals 1 − Σ min(a, b),
-- to which the documents without the term add nothing.
WITH counts AS (
    SELECT t.term_1, s.share, sum(f.frequency) AS frequency
    FROM _store.frequencies AS f
    JOIN shares AS s USING (document_id)
    JOIN terms AS t USING (word_id, group_id)
    GROUP BY t.term_1, f.document_id, s.share
),
totals AS (SELECT term_1, sum(frequency) AS total FROM counts GROUP BY term_1)
SELECT
    term_1,
    CAST(total AS BIGINT) AS frequency,
    count(*) AS documents,
    greatest(round(1 - sum(least(frequency / total, share)), 12), 0) AS dispersion
FROM counts
JOIN totals USING (term_1)
GROUP BY term_1, total;
