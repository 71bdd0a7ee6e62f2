-- One row for each match in a group of documents. `matches` counts each in each document of `selected`.
WITH sizes AS (SELECT "group", sum(words)::BIGINT AS words FROM selected GROUP BY "group")
SELECT "group", "match", sum(frequency)::BIGINT AS hits, count(*) AS documents,
    sizes.words, sum(frequency) / sizes.words * 1e6 AS per_million
FROM matches
JOIN selected USING (index)
JOIN sizes USING ("group")
GROUP BY "group", "match", sizes.words
ORDER BY "group", hits DESC, "match";
