-- One row a mention in the given documents, with its text and the corrections of passages that cover it.
-- It lists the names that are corrected, and those with a mention whose last word is one of the $ends.
WITH names AS MATERIALIZED (
    SELECT document_id, first_position, last_position, label,
        coalesce(attributes ->> 'original_label', label) AS original_label,
        CAST(attributes ->> 'correction_id' AS INTEGER) AS correction_id
    FROM _store.spans
    WHERE kind = 'name' AND document_id IN (SELECT unnest(CAST($documents AS INTEGER[])))
),
endings AS (
    SELECT id AS word_id FROM _store.words
    WHERE form != lower(form)
        AND regexp_extract(lower(form), '([^.''’ ]+)(?:[''’]s|\.)?$', 1) IN (SELECT unnest(CAST($ends AS VARCHAR[])))
),
wanted AS (
    SELECT n.document_id, n.original_label
    FROM (FROM _store.occurrences SEMI JOIN endings USING (word_id)) AS o
    JOIN names AS n ON n.document_id = o.document_id AND n.last_position = o.position
    UNION SELECT document_id, original_label FROM names WHERE correction_id IS NOT NULL
),
chosen AS MATERIALIZED (FROM names SEMI JOIN wanted USING (document_id, original_label)),
words AS (SELECT document_id, first_position, unnest(range(first_position, last_position + 1)) AS position FROM chosen),
extents AS (
    SELECT document_id, first_position, min(o.sentence) AS sentence, min(o.start) AS start,
        max(o.start + length(w.form)) AS stop
    FROM words
    JOIN _store.occurrences AS o USING (document_id, position)
    JOIN _store.words AS w ON w.id = o.word_id
    GROUP BY ALL
),
anchored AS (
    SELECT w.document_id, w.first_position, list_sort(list(DISTINCT a.correction_id)) AS ids
    FROM words AS w
    JOIN _store.anchors AS a ON a.document_id = w.document_id AND a.first_position = w.position
    WHERE a.correction_id IS NOT NULL AND a.status IN ('intact', 'moved')
    GROUP BY ALL
)
SELECT c.*, regexp_replace(s.text[e.start + 1:e.stop], '[''’][sS]$', '') AS text, coalesce(a.ids, []) AS anchored
FROM chosen AS c
JOIN extents AS e USING (document_id, first_position)
JOIN _store.sentences AS s USING (document_id, sentence)
LEFT JOIN anchored AS a USING (document_id, first_position);
