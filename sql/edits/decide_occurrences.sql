-- One row an occurrence of the `candidates` in the given documents, with the latest correction that
-- covers it, if any. `covered` has the words that each correction's form covers in each language.
WITH chosen AS (
    SELECT id AS document_id, language FROM _store.documents
    WHERE id IN (SELECT unnest(CAST($documents AS INTEGER[])))
),
pairs AS (
    SELECT document_id, word_id, language
    FROM _store.frequencies
    JOIN chosen USING (document_id)
    SEMI JOIN candidates USING (word_id)
),
by_document AS (
    SELECT p.document_id, p.word_id, max(c.id) AS correction_id
    FROM pairs AS p
    JOIN covered AS v USING (word_id, language)
    JOIN _store.corrections AS c ON c.id = v.correction_id
    LEFT JOIN _store.corrected_documents AS d ON d.correction_id = c.id AND d.document_id = p.document_id
    WHERE c.scope = 'corpus' OR d.document_id IS NOT NULL
    GROUP BY ALL
),
-- The passage of a name may begin with a word that its correction does not cover.
by_position AS (
    SELECT document_id, first_position AS position, word_id, max(correction_id) AS correction_id
    FROM _store.anchors
    JOIN covered USING (correction_id)
    WHERE status IN ('intact', 'moved')
    GROUP BY ALL
),
found AS MATERIALIZED (
    SELECT document_id, position, word_id
    FROM _store.occurrences
    SEMI JOIN candidates USING (word_id)
    SEMI JOIN pairs USING (document_id)
)
SELECT document_id, position, word_id, greatest(d.correction_id, p.correction_id) AS correction_id
FROM found
LEFT JOIN by_document AS d USING (document_id, word_id)
LEFT JOIN by_position AS p USING (document_id, position, word_id);
