-- One row for each of the $most sentences where a lemma of `found` is densest in its document. Of equally
-- short stretches, the one with the most occurrences wins, and then the earliest.
WITH held AS (
    SELECT document, lemma, sentence, count(*) AS uses,
        flatten(list(range(first_position, last_position + 1) ORDER BY first_position)) AS positions
    FROM found
    GROUP BY ALL
),
stretches AS (
    SELECT document, lemma, sentence AS first, max(sentence) OVER ahead AS last,
        count(*) OVER ahead AS sentences, sum(uses) OVER ahead AS uses
    FROM held
    WINDOW ahead AS (PARTITION BY document, lemma ORDER BY sentence ROWS BETWEEN CURRENT ROW AND $most - 1 FOLLOWING)
),
densest AS (
    FROM stretches
    QUALIFY row_number() OVER (PARTITION BY document, lemma ORDER BY sentences DESC, last - first, uses DESC, first) = 1
)
SELECT document, lemma, sentence, CAST(positions AS INTEGER[]) AS positions
FROM held JOIN densest USING (document, lemma)
WHERE sentence BETWEEN first AND last
ORDER BY document, lemma, sentence;
