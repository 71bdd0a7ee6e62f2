-- One row a run of documents with about $words words in all, or a single longer document.
WITH counted AS (
    SELECT id, language, words, sum(words) OVER (ORDER BY id) // $words AS batch
    FROM _store.documents
),
runs AS (
    -- A long document is the first of its batch, since it takes the sum past a multiple.
    SELECT list(id ORDER BY id) AS documents, language, words > $words AS is_long
    FROM counted
    GROUP BY batch, language, is_long
)
FROM runs ORDER BY documents[1];
