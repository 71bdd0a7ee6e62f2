-- One row for each cell of the chart of the $most lemmas that most documents in `top` share.
WITH shared AS (
    SELECT lemma, row_number() OVER (ORDER BY count(*) DESC, avg(rank), lemma) - 1 AS "row"
    FROM top GROUP BY lemma HAVING count(*) > 1 QUALIFY "row" < $most
)
SELECT "row", lemma, "order", "column", count(*) / min(size) AS share, min(rank) AS rank, min(sharers) AS sharers
FROM top JOIN shared USING (lemma) JOIN chart_columns USING (document)
GROUP BY ALL
ORDER BY "row", "order";
