-- One row a word in a sentence that has a hit, counted outside and inside the hits.
WITH own AS (
    SELECT DISTINCT document_id, unnest(range(position, position + length)) AS position FROM hits
)
SELECT word_id, count(*) - count(own.position) AS near, count(own.position) AS inside
FROM _store.occurrences AS o
SEMI JOIN hits USING (document_id, sentence)
LEFT JOIN own ON own.document_id = o.document_id AND own.position = o.position
GROUP BY word_id;
