-- From schema 3 to 4: sections know where they begin, and documents get spans.
-- Quotations are added after this file, by corpusdb/store/quotations.py.
CREATE OR REPLACE TABLE _store.sections AS
WITH openings AS (
    SELECT document_id, section, min(sentence) AS sentence FROM _store.sentences GROUP BY ALL
)
SELECT document_id, section, title, sentence AS first_sentence, min(position) AS first_position
FROM _store.sections
JOIN openings USING (document_id, section)
JOIN _store.occurrences USING (document_id, sentence)
GROUP BY ALL
ORDER BY document_id, section;

-- How sections nest is known only when their file is read again.
CREATE TABLE _store.spans AS
SELECT
    document_id,
    'section' AS kind,
    first_position,
    coalesce(lead(first_position) OVER (PARTITION BY document_id ORDER BY section) - 1, words) AS last_position,
    title AS label,
    '{"level":1}' AS attributes
FROM _store.sections
JOIN _store.documents ON id = document_id
QUALIFY title IS NOT NULL
ORDER BY document_id, section;

CREATE VIEW spans AS
SELECT d.name AS document, s.kind, s.first_position, s.last_position, s.label, CAST(s.attributes AS JSON) AS attributes
FROM _store.spans AS s
JOIN _store.documents AS d ON d.id = s.document_id
WHERE s.kind != 'direction';

COMMENT ON VIEW spans IS 'One row a stretch of a document''s words.';
COMMENT ON COLUMN spans.document IS 'The document''s name.';
COMMENT ON COLUMN spans.kind IS 'section, speech, line, quotation or annotation.';
COMMENT ON COLUMN spans.first_position IS 'The position of its first word.';
COMMENT ON COLUMN spans.last_position IS 'The position of its last word.';
COMMENT ON COLUMN spans.label IS 'A section''s heading, a speech''s speaker, or an annotation''s label.';
COMMENT ON COLUMN spans.attributes IS 'A JSON object, such as a speaker''s sex or a section''s level.';

CREATE VIEW stage_directions AS
SELECT d.name AS document, s.first_position AS position, s.label AS text
FROM _store.spans AS s
JOIN _store.documents AS d ON d.id = s.document_id
WHERE s.kind = 'direction';

COMMENT ON VIEW stage_directions IS 'One row a stage direction. Its words are not counted.';
COMMENT ON COLUMN stage_directions.document IS 'The document''s name.';
COMMENT ON COLUMN stage_directions.position IS 'The position of the word that it stands before.';
COMMENT ON COLUMN stage_directions.text IS 'The direction as written.';
