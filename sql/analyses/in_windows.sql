-- One row a word near or inside a hit. Bit i of a block's masks stands for position 64·block + i.
SELECT word_id, count(*) FILTER (NOT is_inside) AS near, count(*) FILTER (is_inside) AS inside
FROM (
    SELECT o.word_id, (b.inside >> CAST(o.position & 63 AS UBIGINT)) & 1 = 1 AS is_inside
    FROM _store.occurrences AS o
    JOIN blocks AS b ON b.document_id = o.document_id AND b.block = o.position >> 6
    WHERE (b.around >> CAST(o.position & 63 AS UBIGINT)) & 1 = 1
)
GROUP BY word_id;
