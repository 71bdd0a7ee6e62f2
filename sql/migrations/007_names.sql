-- From schema 6 to 7: names, which store/name_spans.py then finds, and corrections of them.
DELETE FROM _store.spans WHERE kind = 'name';
CREATE OR REPLACE TABLE _store.corrections AS SELECT *, lemma AS name FROM _store.corrections;

-- Discovery now rests on names, and its results have more columns. Stored ones stay, without those values.
CREATE OR REPLACE TABLE _results.terms AS
SELECT *, NULL::VARCHAR AS kind, NULL::DOUBLE AS place, NULL::DOUBLE AS stretch FROM _results.terms;
CREATE OR REPLACE TABLE _results.bridges AS SELECT *, NULL::DOUBLE AS p_value, NULL::DOUBLE AS q_value FROM _results.bridges;
CREATE OR REPLACE TABLE _results.whispers AS SELECT *, NULL::DOUBLE AS p_value, NULL::DOUBLE AS q_value FROM _results.whispers;
CREATE OR REPLACE TABLE _results.passages AS
SELECT *, NULL::INTEGER AS first_words, NULL::INTEGER AS second_words FROM _results.passages;

COMMENT ON COLUMN spans.kind IS 'section, speech, line, quotation, name or annotation.';
COMMENT ON COLUMN spans.label IS 'A section''s heading, a speech''s speaker, the whole name that a mention stands for, or an annotation''s label.';

CREATE OR REPLACE VIEW corrections AS
WITH counts AS (
    SELECT w.correction_id, sum(f.frequency) AS occurrences
    FROM _store.words AS w
    JOIN _store.frequencies AS f ON f.word_id = w.id
    WHERE w.correction_id IS NOT NULL
    GROUP BY ALL
),
mentions AS (
    SELECT CAST(attributes ->> 'correction_id' AS INTEGER) AS correction_id, count(*) AS mentions
    FROM _store.spans
    WHERE kind = 'name' AND attributes IS NOT NULL
    GROUP BY ALL
),
places AS (
    SELECT correction_id, list_sort(list(name)) AS documents
    FROM (FROM _store.corrected_documents UNION SELECT correction_id, document_id FROM _store.anchors)
    JOIN _store.documents ON id = document_id
    GROUP BY ALL
)
SELECT c.form, c.lemma, CAST(coalesce(n.occurrences, m.mentions, 0) AS BIGINT) AS occurrences, c.scope, p.documents
FROM _store.corrections AS c
LEFT JOIN counts AS n ON n.correction_id = c.id
LEFT JOIN mentions AS m ON m.correction_id = c.id
LEFT JOIN places AS p ON p.correction_id = c.id
ORDER BY c.id;

COMMENT ON VIEW corrections IS 'One row a correction of a form''s lemma or name, the latest last.';
COMMENT ON COLUMN corrections.form IS 'The word or name as written. In lower case, it stands for every case.';
COMMENT ON COLUMN corrections.lemma IS 'The lemma that it was given.';
COMMENT ON COLUMN corrections.occurrences IS 'How many words have their lemma from this correction, or else how many mentions their name.';
COMMENT ON COLUMN corrections.scope IS 'Where it holds: corpus, documents or occurrences.';
COMMENT ON COLUMN corrections.documents IS 'The documents that it is limited to, if any.';
