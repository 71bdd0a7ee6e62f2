-- One row for each lemma of the documents in `offsets`, with its first position in their concatenation.
SELECT
    any_value(w.lemma) AS lemma,
    CAST(sum(f.frequency) AS BIGINT) AS total,
    min(f.first_position) AS first_position,
    list(w.id) AS word_ids
FROM (
    SELECT word_id, sum(frequency) AS frequency, min(before + first_position) AS first_position
    FROM _store.frequencies JOIN offsets USING (document_id)
    GROUP BY word_id
) AS f
JOIN _store.words AS w ON w.id = f.word_id
GROUP BY w.lemma_id;
