-- One row for each n-gram that occurs at least $floor times in `runs`. Each of a, b and c packs two term numbers.
WITH counts AS (SELECT a, b, c, document_id, count(*) AS n FROM runs GROUP BY ALL),
totals AS (SELECT a, b, c, sum(n) AS total FROM counts GROUP BY ALL HAVING total >= $floor)
SELECT
    a,
    b,
    c,
    CAST(total AS BIGINT) AS frequency,
    count(*) AS documents,
    greatest(round(1 - sum(least(n / total, share)), 12), 0) AS dispersion
FROM counts
JOIN totals USING (a, b, c)
JOIN shares USING (document_id)
GROUP BY a, b, c, total;
