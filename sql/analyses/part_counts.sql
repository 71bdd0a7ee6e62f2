-- One row a lemma in a group of documents. Lemmas are numbered alphabetically, so that ties among
-- the commonest do not depend on the order of ingest.
WITH lemmas AS (SELECT id, CAST(dense_rank() OVER (ORDER BY lemma) AS INTEGER) AS lemma FROM _store.words)
SELECT g."group", l.lemma, CAST(sum(f.frequency) AS BIGINT) AS frequency
FROM _store.frequencies AS f
JOIN grouped AS g USING (document_id)
JOIN lemmas AS l ON l.id = f.word_id
GROUP BY ALL;
