-- The public views of the texts.
CREATE VIEW sections AS
SELECT d.name AS document, s.section, s.title
FROM _store.sections AS s
JOIN _store.documents AS d ON d.id = s.document_id;

COMMENT ON VIEW sections IS 'One row a chapter, act or other headed stretch of a document.';
COMMENT ON COLUMN sections.document IS 'The document''s name.';
COMMENT ON COLUMN sections.section IS 'Its number in the document, from 1.';
COMMENT ON COLUMN sections.title IS 'Its heading; NULL for text before the first one.';

CREATE VIEW spans AS
SELECT d.name AS document, s.kind, s.first_position, s.last_position, s.label, CAST(s.attributes AS JSON) AS attributes
FROM _store.spans AS s
JOIN _store.documents AS d ON d.id = s.document_id
WHERE s.kind != 'direction';

COMMENT ON VIEW spans IS 'One row a stretch of a document''s words.';
COMMENT ON COLUMN spans.document IS 'The document''s name.';
COMMENT ON COLUMN spans.kind IS 'section, speech, line, quotation, name or annotation.';
COMMENT ON COLUMN spans.first_position IS 'The position of its first word.';
COMMENT ON COLUMN spans.last_position IS 'The position of its last word.';
COMMENT ON COLUMN spans.label IS 'A section''s heading, a speech''s speaker, the whole name that a mention stands for, or an annotation''s label.';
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

CREATE VIEW sentences AS
SELECT d.name AS document, s.sentence, s.paragraph, s.section, s.text
FROM _store.sentences AS s
JOIN _store.documents AS d ON d.id = s.document_id;

COMMENT ON VIEW sentences IS 'One row a sentence.';
COMMENT ON COLUMN sentences.document IS 'The document''s name.';
COMMENT ON COLUMN sentences.sentence IS 'Its number in the document, from 1.';
COMMENT ON COLUMN sentences.paragraph IS 'Its paragraph''s number in the document, from 1.';
COMMENT ON COLUMN sentences.section IS 'Its section''s number in the document, from 1.';
COMMENT ON COLUMN sentences.text IS 'The sentence with its punctuation, on one line.';

CREATE VIEW occurrences AS
SELECT d.name AS document, o.sentence, o.position, w.form, w.lemma, w.pos
FROM _store.occurrences AS o
JOIN _store.words AS w ON w.id = o.word_id
JOIN _store.documents AS d ON d.id = o.document_id;

COMMENT ON VIEW occurrences IS 'One row a word, stop words and numbers too. No punctuation.';
COMMENT ON COLUMN occurrences.document IS 'The document''s name.';
COMMENT ON COLUMN occurrences.sentence IS 'Its sentence''s number in the document, from 1.';
COMMENT ON COLUMN occurrences.position IS 'Its number among the document''s words, from 1.';
COMMENT ON COLUMN occurrences.form IS 'The word as written.';
COMMENT ON COLUMN occurrences.lemma IS 'Its dictionary form, in lower case.';
COMMENT ON COLUMN occurrences.pos IS 'Its part of speech; NULL in an untagged document.';

CREATE VIEW dependencies AS
SELECT
    d.name AS document,
    g.position,
    if(g.distance = 0, 0, g.position + g.distance) AS head,
    g.relation,
    g.tag,
    g.entity
FROM _store.dependencies AS g
JOIN _store.documents AS d ON d.id = g.document_id;

COMMENT ON VIEW dependencies IS 'One row a word whose grammar a parser or its file gives.';
COMMENT ON COLUMN dependencies.document IS 'The document''s name.';
COMMENT ON COLUMN dependencies.position IS 'The word''s position, as in occurrences.';
COMMENT ON COLUMN dependencies.head IS 'The position of the word that it depends on; 0 for a root.';
COMMENT ON COLUMN dependencies.relation IS 'The parser''s or the file''s label in lower case, such as nsubj.';
COMMENT ON COLUMN dependencies.tag IS 'Its fine part of speech, such as NNS.';
COMMENT ON COLUMN dependencies.entity IS 'The kind of named entity that it is part of, such as PERSON.';

CREATE VIEW vocabulary AS
SELECT d.name AS document, w.lemma, CAST(sum(f.frequency) AS BIGINT) AS frequency
FROM _store.frequencies AS f
JOIN _store.words AS w ON w.id = f.word_id
JOIN _store.documents AS d ON d.id = f.document_id
GROUP BY d.name, w.lemma;

COMMENT ON VIEW vocabulary IS 'One row a lemma in a document.';
COMMENT ON COLUMN vocabulary.document IS 'The document''s name.';
COMMENT ON COLUMN vocabulary.lemma IS 'A dictionary form, in lower case.';
COMMENT ON COLUMN vocabulary.frequency IS 'How often it occurs in the document.';

CREATE VIEW corrections AS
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

CREATE VIEW runs AS
SELECT r.id AS run, r.analysis, r.options, list_sort(list(d.name)) AS selection, r.version, r.time
FROM _store.runs AS r
JOIN _store.run_documents AS c ON c.run_id = r.id
JOIN _store.documents AS d ON d.id = c.document_id
GROUP BY r.id, r.analysis, r.options, r.version, r.time;

COMMENT ON VIEW runs IS 'One row a stored computation.';
COMMENT ON COLUMN runs.run IS 'Later runs have higher numbers.';
COMMENT ON COLUMN runs.analysis IS 'The command''s name.';
COMMENT ON COLUMN runs.options IS 'Its options, as JSON.';
COMMENT ON COLUMN runs.selection IS 'The documents whose stored results come from it.';
COMMENT ON COLUMN runs.version IS 'The corpusdb release that computed it.';
COMMENT ON COLUMN runs.time IS 'When it was stored, in UTC.';

CREATE VIEW versions AS
SELECT
    schema_version,
    release AS created_by,
    (SELECT list_sort(list(DISTINCT lemmatizer)) FROM _store.documents) AS lemmatizers
FROM _store.about;

COMMENT ON VIEW versions IS 'One row: what wrote this file.';
COMMENT ON COLUMN versions.schema_version IS 'The layout of the private tables.';
COMMENT ON COLUMN versions.created_by IS 'The corpusdb release that made the file.';
COMMENT ON COLUMN versions.lemmatizers IS 'The lemmatisers behind the stored documents, with their versions.';
