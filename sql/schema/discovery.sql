-- The results of `terms`, `links`, `bridges`, `whispers` and `graph`, which are one computation.

CREATE TABLE _store.terms (
    run_id INTEGER,
    row INTEGER,
    part VARCHAR,
    term VARCHAR,
    frequency BIGINT,
    outreach DOUBLE,
    echo DOUBLE,
    is_focus BOOLEAN,
    rank INTEGER
);
CREATE VIEW terms AS
SELECT * EXCLUDE (run_id, row) FROM _store.terms WHERE run_id IN (SELECT id FROM _store.runs WHERE is_latest);
COMMENT ON VIEW terms IS 'One row a word or phrase, in the latest run.';
COMMENT ON COLUMN terms.part IS 'The value of the --by field, as text; NULL without --by.';
COMMENT ON COLUMN terms.term IS 'Its commonest spelling.';
COMMENT ON COLUMN terms.frequency IS 'How often it occurs.';
COMMENT ON COLUMN terms.outreach IS 'About how many other terms it is linked with; NULL if none.';
COMMENT ON COLUMN terms.echo IS 'How much likelier than by chance it is to recur within ten sentences, up to 1.';
COMMENT ON COLUMN terms.is_focus IS 'Whether it holds a significant word.';
COMMENT ON COLUMN terms.rank IS 'Its place in the list, from 1.';

CREATE TABLE _store.links (
    run_id INTEGER,
    row INTEGER,
    part VARCHAR,
    term_a VARCHAR,
    term_b VARCHAR,
    strength DOUBLE,
    association DOUBLE,
    meetings INTEGER,
    rank INTEGER
);
CREATE VIEW links AS
SELECT * EXCLUDE (run_id, row) FROM _store.links WHERE run_id IN (SELECT id FROM _store.runs WHERE is_latest);
COMMENT ON VIEW links IS 'One row a pair of terms that occur near each other, in the latest run.';
COMMENT ON COLUMN links.part IS 'The value of the --by field, as text; NULL without --by.';
COMMENT ON COLUMN links.term_a IS 'The higher-ranked term.';
COMMENT ON COLUMN links.term_b IS 'The other.';
COMMENT ON COLUMN links.strength IS 'Their cross-correlation under the persistence function.';
COMMENT ON COLUMN links.association IS '(strength - expected) / sqrt(expected), expected under independence.';
COMMENT ON COLUMN links.meetings IS 'How many sentences hold both.';
COMMENT ON COLUMN links.rank IS 'Its place in the list, from 1; `passages` refers to it.';

CREATE TABLE _store.bridges (
    run_id INTEGER,
    row INTEGER,
    part VARCHAR,
    term VARCHAR,
    term_a VARCHAR,
    term_b VARCHAR,
    association DOUBLE,
    rank INTEGER
);
CREATE VIEW bridges AS
SELECT * EXCLUDE (run_id, row) FROM _store.bridges WHERE run_id IN (SELECT id FROM _store.runs WHERE is_latest);
COMMENT ON VIEW bridges IS 'One row a term that joins two separate parts of the graph, in the latest run.';
COMMENT ON COLUMN bridges.part IS 'The value of the --by field, as text; NULL without --by.';
COMMENT ON COLUMN bridges.term IS 'The bridge, of low outreach.';
COMMENT ON COLUMN bridges.term_a IS 'The term on one side.';
COMMENT ON COLUMN bridges.term_b IS 'The term on the other.';
COMMENT ON COLUMN bridges.association IS 'That of the weaker of its two links.';
COMMENT ON COLUMN bridges.rank IS 'Its place in the list, from 1; `passages` refers to it.';

CREATE TABLE _store.whispers (
    run_id INTEGER,
    row INTEGER,
    part VARCHAR,
    term_a VARCHAR,
    term_b VARCHAR,
    term_c VARCHAR,
    term_d VARCHAR,
    strength DOUBLE,
    association DOUBLE,
    rank INTEGER
);
CREATE VIEW whispers AS
SELECT * EXCLUDE (run_id, row) FROM _store.whispers WHERE run_id IN (SELECT id FROM _store.runs WHERE is_latest);
COMMENT ON VIEW whispers IS 'One row a faint connection between two strong links, in the latest run.';
COMMENT ON COLUMN whispers.part IS 'The value of the --by field, as text; NULL without --by.';
COMMENT ON COLUMN whispers.term_a IS 'With term_b, the first link.';
COMMENT ON COLUMN whispers.term_b IS 'With term_a, the first link.';
COMMENT ON COLUMN whispers.term_c IS 'With term_d, the second link.';
COMMENT ON COLUMN whispers.term_d IS 'With term_c, the second link.';
COMMENT ON COLUMN whispers.strength IS 'The correlation that is left where each link''s terms are apart.';
COMMENT ON COLUMN whispers.association IS '(strength - expected) / sqrt(expected).';
COMMENT ON COLUMN whispers.rank IS 'Its place in the list, from 1; `passages` refers to it.';

CREATE TABLE _store.passages (
    run_id INTEGER,
    row INTEGER,
    part VARCHAR,
    kind VARCHAR,
    rank INTEGER,
    document VARCHAR,
    sentence INTEGER,
    last_sentence INTEGER,
    first_term VARCHAR,
    second_term VARCHAR,
    first_position INTEGER,
    second_position INTEGER
);
CREATE VIEW passages AS
SELECT p.* EXCLUDE (run_id, row, each_sentence), string_agg(s.text, ' ' ORDER BY s.sentence) AS text
FROM (
    SELECT *, unnest(range(sentence, last_sentence + 1)) AS each_sentence
    FROM _store.passages
    WHERE run_id IN (SELECT id FROM _store.runs WHERE is_latest)
) AS p
JOIN _store.documents AS d ON d.name = p.document
JOIN _store.sentences AS s ON s.document_id = d.id AND s.sentence = p.each_sentence
GROUP BY ALL;
COMMENT ON VIEW passages IS 'One row a passage behind a link, bridge or whisper, in the latest run.';
COMMENT ON COLUMN passages.part IS 'The value of the --by field, as text; NULL without --by.';
COMMENT ON COLUMN passages.kind IS 'link, bridge or whisper.';
COMMENT ON COLUMN passages.rank IS 'Its rank in the view of that kind.';
COMMENT ON COLUMN passages.document IS 'The document''s name.';
COMMENT ON COLUMN passages.sentence IS 'The passage''s first sentence.';
COMMENT ON COLUMN passages.last_sentence IS 'Its last.';
COMMENT ON COLUMN passages.first_term IS 'One of the two terms that meet in it.';
COMMENT ON COLUMN passages.second_term IS 'The other.';
COMMENT ON COLUMN passages.first_position IS 'Where first_term begins in the document.';
COMMENT ON COLUMN passages.second_position IS 'Where second_term begins.';
COMMENT ON COLUMN passages.text IS 'Its sentences.';
