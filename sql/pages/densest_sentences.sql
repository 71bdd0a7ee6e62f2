-- One row for each of the $most sentences where a lemma of `wanted` is densest in its document's `ranges`. Of equally
-- short stretches, the one with the most occurrences wins, and then the earliest.
WITH held AS (
    SELECT k.document_id, k.lemma, o.sentence, list(o.position ORDER BY o.position) AS positions
    FROM _store.occurrences AS o
    JOIN (FROM wanted JOIN _store.words USING (lemma)) AS k ON k.document_id = o.document_id AND k.id = o.word_id
    ASOF JOIN ranges AS r ON r.document_id = o.document_id AND r.first_position <= o.position
    WHERE o.position <= r.last_position
    GROUP BY ALL
),
stretches AS (
    SELECT document_id, lemma, sentence AS first, max(sentence) OVER ahead AS last,
        count(*) OVER ahead AS sentences, sum(len(positions)) OVER ahead AS uses
    FROM held
    WINDOW ahead AS (PARTITION BY document_id, lemma ORDER BY sentence ROWS BETWEEN CURRENT ROW AND $most - 1 FOLLOWING)
),
densest AS (
    FROM stretches
    QUALIFY row_number() OVER (PARTITION BY document_id, lemma ORDER BY sentences DESC, last - first, uses DESC, first) = 1
)
SELECT document_id, lemma, sentence, positions
FROM held JOIN densest USING (document_id, lemma)
WHERE sentence BETWEEN first AND last
ORDER BY document_id, lemma, sentence;
