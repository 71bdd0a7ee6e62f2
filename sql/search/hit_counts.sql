-- One row for each group of `counted`, which has a row for each document.
SELECT "group", sum(hits)::BIGINT AS hits, count(*) FILTER (counted.hits > 0) AS documents,
    sum(words)::BIGINT AS words, sum(hits) / sum(words) * 1e6 AS per_million
FROM counted
GROUP BY "group"
ORDER BY "group";
