-- One row for each lemma in a group of documents. The groups' own lemmas are numbered alphabetically from 0,
-- so that nothing depends on other documents or on the order of ingest.
WITH cells AS MATERIALIZED (
    SELECT g."group", w.lemma_id, CAST(sum(f.frequency) AS BIGINT) AS frequency
    FROM _store.frequencies AS f
    JOIN grouped AS g USING (document_id)
    JOIN _store.words AS w ON w.id = f.word_id
    GROUP BY ALL
),
lemmas AS (
    SELECT lemma_id, CAST(row_number() OVER (ORDER BY any_value(lemma)) - 1 AS INTEGER) AS lemma
    FROM _store.words SEMI JOIN cells USING (lemma_id)
    GROUP BY lemma_id
)
SELECT "group", lemma, frequency FROM cells JOIN lemmas USING (lemma_id);
