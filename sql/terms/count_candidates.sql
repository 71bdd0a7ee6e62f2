-- One row for each distinct candidate phrase in `candidates`, which may hold earlier counts too.
SELECT pool, a, b, c, has_link, CAST(sum(frequency) AS INTEGER) AS frequency FROM candidates GROUP BY ALL;
