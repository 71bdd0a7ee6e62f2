-- One row for each token that a CoNLL-U document cuts into several words, such as du or cannot.
-- Words that cannot be told apart in the text share one start.
WITH words AS MATERIALIZED (
    SELECT o.document_id, o.sentence, o.position, o.start, w.form,
        o.start = lag(o.start) OVER sentence
            OR (o.start = lag(o.start + length(w.form)) OVER sentence
                AND lag(o.start) OVER sentence IS DISTINCT FROM lag(o.start, 2) OVER sentence) AS is_attached
    FROM _store.occurrences AS o
    JOIN _store.words AS w ON w.id = o.word_id
    WHERE o.document_id IN (
        SELECT d.id FROM _store.documents AS d JOIN _store.files AS f ON f.id = d.file_id
        WHERE f.path ILIKE '%.conllu%'
    )
    WINDOW sentence AS (PARTITION BY o.document_id, o.sentence ORDER BY o.position)
),
-- Few words are part of such a token, and only those are grouped.
parts AS (
    FROM words WHERE is_attached OR (document_id, position) IN (SELECT (document_id, position - 1) FROM words WHERE is_attached)
),
numbered AS (
    SELECT *, count_if(is_attached IS NOT true)
        OVER (PARTITION BY document_id, sentence ORDER BY position) AS token
    FROM parts
),
tokens AS (
    SELECT document_id, sentence, min(start) AS first, max(start) AS last, list(form ORDER BY position) AS forms
    FROM numbered
    GROUP BY document_id, sentence, token
    HAVING count(*) > 1
)
SELECT DISTINCT
    document_id,
    if(first = last, regexp_extract(text[first + 1:first + 60], '^[\pL\pM\pN]+'), array_to_string(forms, '')) AS token,
    forms
FROM tokens
JOIN _store.sentences USING (document_id, sentence);
