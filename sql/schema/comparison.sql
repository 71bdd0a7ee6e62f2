-- The results of `keyness`, `distances` and `profile`.

CREATE TABLE _store.keyness (
    run_id INTEGER,
    row INTEGER,
    part VARCHAR,
    term VARCHAR,
    frequency BIGINT,
    reference_frequency BIGINT,
    log_ratio DOUBLE,
    log_likelihood DOUBLE,
    specificity DOUBLE,
    p_value DOUBLE,
    q_value DOUBLE,
    documents INTEGER
);
CREATE VIEW keyness AS
SELECT * EXCLUDE (run_id, row) FROM _store.keyness WHERE run_id IN (SELECT id FROM _store.runs WHERE is_latest);
COMMENT ON VIEW keyness IS 'One row a lemma in a part, in the latest run.';
COMMENT ON COLUMN keyness.part IS 'The value of the --by field, as text, or target.';
COMMENT ON COLUMN keyness.term IS 'The lemma.';
COMMENT ON COLUMN keyness.frequency IS 'Its occurrences in the part.';
COMMENT ON COLUMN keyness.reference_frequency IS 'Those in the rest, or in the reference.';
COMMENT ON COLUMN keyness.log_ratio IS 'log2 of the ratio of its relative frequencies.';
COMMENT ON COLUMN keyness.log_likelihood IS 'G2, which treats words as independent.';
COMMENT ON COLUMN keyness.specificity IS 'Lafon''s specificity.';
COMMENT ON COLUMN keyness.p_value IS 'Of a permutation test across documents; NULL with too few.';
COMMENT ON COLUMN keyness.q_value IS 'p_value after Benjamini-Hochberg: within the part, or over all parts if larger.';
COMMENT ON COLUMN keyness.documents IS 'How many of the part''s documents hold it.';

CREATE TABLE _store.distances (
    run_id INTEGER,
    row INTEGER,
    part VARCHAR,
    part_a VARCHAR,
    part_b VARCHAR,
    distance DOUBLE
);
CREATE VIEW distances AS
SELECT * EXCLUDE (run_id, row) FROM _store.distances WHERE run_id IN (SELECT id FROM _store.runs WHERE is_latest);
COMMENT ON VIEW distances IS 'One row a pair of documents or parts, in the latest run.';
COMMENT ON COLUMN distances.part IS 'Always NULL: see part_a and part_b.';
COMMENT ON COLUMN distances.part_a IS 'One of them.';
COMMENT ON COLUMN distances.part_b IS 'The other.';
COMMENT ON COLUMN distances.distance IS 'By the measure in runs.options; NULL if a text is shorter than the sample.';

CREATE TABLE _store.distance_tree (
    run_id INTEGER,
    row INTEGER,
    part VARCHAR,
    node INTEGER,
    parent INTEGER,
    height DOUBLE,
    label VARCHAR,
    place DOUBLE,
    x DOUBLE,
    y DOUBLE
);
CREATE VIEW distance_tree AS
SELECT * EXCLUDE (run_id, row) FROM _store.distance_tree WHERE run_id IN (SELECT id FROM _store.runs WHERE is_latest);
COMMENT ON VIEW distance_tree IS 'One row a node of the average-linkage tree, in the latest run of distances.';
COMMENT ON COLUMN distance_tree.part IS 'Always NULL: see label.';
COMMENT ON COLUMN distance_tree.node IS 'Its number; leaves come first.';
COMMENT ON COLUMN distance_tree.parent IS 'NULL at the root.';
COMMENT ON COLUMN distance_tree.height IS 'The distance at which its branches join; 0 for a leaf.';
COMMENT ON COLUMN distance_tree.label IS 'A leaf''s document or part.';
COMMENT ON COLUMN distance_tree.place IS 'Its place across the tree, from 0 for the first leaf.';
COMMENT ON COLUMN distance_tree.x IS 'A leaf''s first coordinate on a map of the distances.';
COMMENT ON COLUMN distance_tree.y IS 'Its second.';

CREATE TABLE _store.profile (
    run_id INTEGER, document_id INTEGER, types INTEGER, mattr DOUBLE, mtld DOUBLE, yule_k DOUBLE
);
CREATE VIEW profile AS
SELECT d.name AS document, d.words, p.types, d.words / d.sentences AS sentence_length, p.mattr, p.mtld, p.yule_k
FROM _store.profile AS p
JOIN _store.documents AS d ON d.id = p.document_id;
COMMENT ON VIEW profile IS 'One row an analysed document.';
COMMENT ON COLUMN profile.document IS 'The document''s name.';
COMMENT ON COLUMN profile.words IS 'Its words.';
COMMENT ON COLUMN profile.types IS 'Its distinct lemmas.';
COMMENT ON COLUMN profile.sentence_length IS 'Words a sentence.';
COMMENT ON COLUMN profile.mattr IS 'The mean share of distinct lemmas in 100 running words.';
COMMENT ON COLUMN profile.mtld IS 'The mean run of words that keeps that share above 0.72.';
COMMENT ON COLUMN profile.yule_k IS 'Yule''s K: the higher, the more repetitive.';
