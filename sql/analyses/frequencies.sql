-- One row a term of the documents in `shares`. Gries's DP, ½ Σ|a − b|, equals 1 − Σ min(a, b),
-- to which the documents without the term add nothing.
WITH counts AS (
    SELECT t.term_id, s.share, sum(f.frequency) AS frequency
    FROM _store.frequencies AS f
    JOIN shares AS s USING (document_id)
    JOIN terms AS t USING (word_id)
    GROUP BY t.term_id, f.document_id, s.share
),
totals AS (SELECT term_id, sum(frequency) AS total FROM counts GROUP BY term_id HAVING total >= $floor)
SELECT
    term_id,
    CAST(total AS BIGINT) AS frequency,
    count(*) AS documents,
    greatest(round(1 - sum(least(frequency / total, share)), 12), 0) AS dispersion
FROM counts
JOIN totals USING (term_id)
GROUP BY term_id, total;
