-- From schema 4 to 5: corrections, edited fields and annotations.
CREATE OR REPLACE TABLE _store.words AS
SELECT *, NULL::INTEGER AS correction_id, NULL::VARCHAR AS original_lemma FROM _store.words;

CREATE TABLE _store.corrections (id INTEGER, form VARCHAR, lemma VARCHAR, scope VARCHAR);
CREATE TABLE _store.corrected_documents (correction_id INTEGER, document_id INTEGER);

CREATE TABLE _store.field_edits (document_id INTEGER, field VARCHAR, value VARCHAR);

CREATE TABLE _store.anchors (
    document_id INTEGER,
    label VARCHAR,
    correction_id INTEGER,
    first_position INTEGER,
    last_position INTEGER,
    before VARCHAR,
    text VARCHAR,
    after VARCHAR,
    status VARCHAR,
    original_position INTEGER
);

CREATE TABLE _store.absent_documents (
    id INTEGER, file_id INTEGER, part VARCHAR, name VARCHAR, fingerprint UBIGINT
);

CREATE VIEW corrections AS
WITH counts AS (
    SELECT w.correction_id, sum(f.frequency) AS occurrences
    FROM _store.words AS w
    JOIN _store.frequencies AS f ON f.word_id = w.id
    WHERE w.correction_id IS NOT NULL
    GROUP BY ALL
),
places AS (
    SELECT correction_id, list_sort(list(name)) AS documents
    FROM (FROM _store.corrected_documents UNION SELECT correction_id, document_id FROM _store.anchors)
    JOIN _store.documents ON id = document_id
    GROUP BY ALL
)
SELECT c.form, c.lemma, CAST(coalesce(n.occurrences, 0) AS BIGINT) AS occurrences, c.scope, p.documents
FROM _store.corrections AS c
LEFT JOIN counts AS n ON n.correction_id = c.id
LEFT JOIN places AS p ON p.correction_id = c.id
ORDER BY c.id;

COMMENT ON VIEW corrections IS 'One row a correction of a form''s lemma, the latest last.';
COMMENT ON COLUMN corrections.form IS 'The word as written. In lower case, it stands for every case.';
COMMENT ON COLUMN corrections.lemma IS 'The lemma that it was given.';
COMMENT ON COLUMN corrections.occurrences IS 'How many words have their lemma from this correction.';
COMMENT ON COLUMN corrections.scope IS 'Where it holds: corpus, documents or occurrences.';
COMMENT ON COLUMN corrections.documents IS 'The documents that it is limited to, if any.';

CREATE VIEW metadata_edits AS
SELECT d.name AS document, e.field, nullif(rtrim(e.value), '') AS value
FROM _store.field_edits AS e
JOIN _store.documents AS d ON d.id = e.document_id;

COMMENT ON VIEW metadata_edits IS 'One row a field that the command metadata has set in a document.';
COMMENT ON COLUMN metadata_edits.document IS 'The document''s name.';
COMMENT ON COLUMN metadata_edits.field IS 'A column of the view documents.';
COMMENT ON COLUMN metadata_edits.value IS 'Its value as text; NULL if it was cleared.';

CREATE VIEW annotations AS
SELECT
    coalesce(d.name, gone.name) AS document,
    a.label,
    a.first_position,
    a.last_position,
    a.before,
    a.text,
    a.after,
    a.status,
    a.original_position
FROM _store.anchors AS a
LEFT JOIN _store.documents AS d ON d.id = a.document_id
LEFT JOIN _store.absent_documents AS gone ON gone.id = a.document_id
WHERE a.label IS NOT NULL;

COMMENT ON VIEW annotations IS 'One row a passage that you have labelled.';
COMMENT ON COLUMN annotations.document IS 'The document''s name.';
COMMENT ON COLUMN annotations.label IS 'Your label.';
COMMENT ON COLUMN annotations.first_position IS 'The position of its first word, when it was last found.';
COMMENT ON COLUMN annotations.last_position IS 'The position of its last word, when it was last found.';
COMMENT ON COLUMN annotations.before IS 'The eight words before it.';
COMMENT ON COLUMN annotations.text IS 'Its words, without punctuation.';
COMMENT ON COLUMN annotations.after IS 'The eight words after it.';
COMMENT ON COLUMN annotations.status IS 'intact or moved; else changed or ambiguous, and it labels no words.';
COMMENT ON COLUMN annotations.original_position IS 'Its first_position when you labelled it.';
