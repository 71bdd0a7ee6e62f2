-- One row: how many documents of `parts` have a part, how many of them have all their nearest
-- neighbours in it, and how many would by chance. `pairs` has each distance in both directions.
WITH others AS (
    SELECT part_a, a.part IS NOT DISTINCT FROM b.part AS is_alike,
        distance = min(distance) OVER (PARTITION BY part_a) AS is_nearest
    FROM pairs JOIN parts AS a ON a.name = part_a JOIN parts AS b ON b.name = part_b
    WHERE a.part IS NOT NULL
)
SELECT count(*), count(*) FILTER (alike), coalesce(sum(chance), 0)
FROM (SELECT bool_and(is_alike) FILTER (is_nearest) AS alike, avg(is_alike::INTEGER) AS chance FROM others GROUP BY part_a);
