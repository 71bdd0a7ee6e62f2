-- One row a lemma in a group of documents, with the sums that Welch's test needs.
SELECT
    "group",
    term_id,
    CAST(sum(frequency) AS BIGINT) AS frequency,
    count(*) AS documents,
    sum(frequency / words) AS shares,
    sum((frequency / words) * (frequency / words)) AS squares
FROM (
    SELECT f.document_id, w.lemma_id AS term_id, CAST(sum(f.frequency) AS INTEGER) AS frequency
    FROM _store.frequencies AS f
    JOIN _store.words AS w ON w.id = f.word_id
    JOIN grouped AS g USING (document_id)
    ANTI JOIN ignored AS i ON i.language = g.language AND i.word_id = f.word_id
    GROUP BY ALL
)
JOIN grouped USING (document_id)
GROUP BY ALL;
