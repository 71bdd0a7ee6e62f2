-- The results of `growth`, `diversity` and `segments`. Positions count words along the joined text.

CREATE TABLE _store.growth (
    run_id INTEGER,
    row INTEGER,
    part VARCHAR,
    position BIGINT,
    document VARCHAR,
    observed INTEGER,
    expected DOUBLE,
    sd DOUBLE,
    z DOUBLE,
    partition_coefficient DOUBLE
);
CREATE VIEW growth AS
SELECT * EXCLUDE (run_id, row) FROM _store.growth WHERE run_id IN (SELECT id FROM _store.runs WHERE is_latest);
COMMENT ON VIEW growth IS 'One row a milestone, in the latest run.';
COMMENT ON COLUMN growth.part IS 'The value of the --by field, as text; NULL without --by.';
COMMENT ON COLUMN growth.position IS 'Words read so far.';
COMMENT ON COLUMN growth.document IS 'The document that holds the last of them.';
COMMENT ON COLUMN growth.observed IS 'Distinct lemmas so far.';
COMMENT ON COLUMN growth.expected IS 'As many as the partition model expects.';
COMMENT ON COLUMN growth.sd IS 'The model''s standard deviation.';
COMMENT ON COLUMN growth.z IS '(observed - expected) / sd; NULL where sd is 0.';
COMMENT ON COLUMN growth.partition_coefficient IS 'p: the share of the vocabulary that is specialised.';

CREATE TABLE _store.growth_rises (
    run_id INTEGER,
    row INTEGER,
    part VARCHAR,
    first_position BIGINT,
    last_position BIGINT,
    first_document VARCHAR,
    last_document VARCHAR,
    rise DOUBLE,
    new_types INTEGER,
    new_lemmas VARCHAR
);
CREATE VIEW growth_rises AS
SELECT * EXCLUDE (run_id, row) FROM _store.growth_rises WHERE run_id IN (SELECT id FROM _store.runs WHERE is_latest);
COMMENT ON VIEW growth_rises IS 'One row a stretch where z rises by 2 or more, in the latest run of growth.';
COMMENT ON COLUMN growth_rises.part IS 'The value of the --by field, as text; NULL without --by.';
COMMENT ON COLUMN growth_rises.first_position IS 'Its first word.';
COMMENT ON COLUMN growth_rises.last_position IS 'Its last word.';
COMMENT ON COLUMN growth_rises.first_document IS 'The document where it begins.';
COMMENT ON COLUMN growth_rises.last_document IS 'The document where it ends.';
COMMENT ON COLUMN growth_rises.rise IS 'How much z rises.';
COMMENT ON COLUMN growth_rises.new_types IS 'How many lemmas first occur in it.';
COMMENT ON COLUMN growth_rises.new_lemmas IS 'Those of them that are used most within the rise, without function words.';

CREATE TABLE _store.diversity (
    run_id INTEGER,
    row INTEGER,
    part VARCHAR,
    position BIGINT,
    document VARCHAR,
    types INTEGER,
    z DOUBLE,
    mean DOUBLE,
    sd DOUBLE
);
CREATE VIEW diversity AS
SELECT * EXCLUDE (run_id, row) FROM _store.diversity WHERE run_id IN (SELECT id FROM _store.runs WHERE is_latest);
COMMENT ON VIEW diversity IS 'One row a window, in the latest run.';
COMMENT ON COLUMN diversity.part IS 'The value of the --by field, as text; NULL without --by.';
COMMENT ON COLUMN diversity.position IS 'The window''s last word.';
COMMENT ON COLUMN diversity.document IS 'The document that holds that word.';
COMMENT ON COLUMN diversity.types IS 'Distinct lemmas in the window.';
COMMENT ON COLUMN diversity.z IS '(types - mean) / sd.';
COMMENT ON COLUMN diversity.mean IS 'The mean of types over all windows.';
COMMENT ON COLUMN diversity.sd IS 'The partition model''s standard deviation for one window.';

CREATE TABLE _store.segments (
    run_id INTEGER,
    row INTEGER,
    part VARCHAR,
    segment INTEGER,
    first_position BIGINT,
    last_position BIGINT,
    first_document VARCHAR,
    first_word INTEGER,
    mean DOUBLE,
    quality DOUBLE,
    p_value DOUBLE,
    first_section VARCHAR,
    first_sentence INTEGER,
    last_document VARCHAR,
    characteristic_lemmas VARCHAR
);
CREATE VIEW segments AS
SELECT * EXCLUDE (run_id, row) FROM _store.segments WHERE run_id IN (SELECT id FROM _store.runs WHERE is_latest);
COMMENT ON VIEW segments IS 'One row a segment, in the latest run.';
COMMENT ON COLUMN segments.part IS 'The value of the --by field, as text; NULL without --by.';
COMMENT ON COLUMN segments.segment IS 'Its number, from 1.';
COMMENT ON COLUMN segments.first_position IS 'Its first word.';
COMMENT ON COLUMN segments.last_position IS 'Its last word.';
COMMENT ON COLUMN segments.first_document IS 'The document where it begins.';
COMMENT ON COLUMN segments.first_word IS 'The position inside that document.';
COMMENT ON COLUMN segments.mean IS 'Its mean number of types a window.';
COMMENT ON COLUMN segments.quality IS '100 (1 - alpha) of Scheffé''s test, for the cut before it.';
COMMENT ON COLUMN segments.p_value IS 'That cut''s permutation p-value.';
COMMENT ON COLUMN segments.first_section IS 'The title of the section where it begins.';
COMMENT ON COLUMN segments.first_sentence IS 'The sentence of first_document where it begins.';
COMMENT ON COLUMN segments.last_document IS 'The document where it ends.';
COMMENT ON COLUMN segments.characteristic_lemmas IS 'Its most over-used lemmas.';

CREATE TABLE _store.segmentations (
    run_id INTEGER,
    row INTEGER,
    part VARCHAR,
    segments INTEGER,
    cuts BIGINT[],
    squared_error DOUBLE,
    alpha DOUBLE,
    accepted BOOLEAN,
    chosen BOOLEAN
);
CREATE VIEW segmentations AS
SELECT * EXCLUDE (run_id, row) FROM _store.segmentations WHERE run_id IN (SELECT id FROM _store.runs WHERE is_latest);
COMMENT ON VIEW segmentations IS 'One row a number of segments that the latest run of segments tried.';
COMMENT ON COLUMN segmentations.part IS 'The value of the --by field, as text; NULL without --by.';
COMMENT ON COLUMN segmentations.segments IS 'The paper''s order.';
COMMENT ON COLUMN segmentations.cuts IS 'The first positions of the segments after the first.';
COMMENT ON COLUMN segmentations.squared_error IS 'The sum of squared deviations from the segments'' means.';
COMMENT ON COLUMN segmentations.alpha IS 'The level of Scheffé''s test for its weakest cut.';
COMMENT ON COLUMN segmentations.accepted IS 'Whether that is within --alpha.';
COMMENT ON COLUMN segmentations.chosen IS 'Whether segments reports this one.';

CREATE TABLE _store.segment_lemmas (
    run_id INTEGER,
    row INTEGER,
    part VARCHAR,
    segment INTEGER,
    lemma VARCHAR,
    frequency BIGINT,
    total BIGINT,
    specificity DOUBLE
);
CREATE VIEW segment_lemmas AS
SELECT * EXCLUDE (run_id, row) FROM _store.segment_lemmas WHERE run_id IN (SELECT id FROM _store.runs WHERE is_latest);
COMMENT ON VIEW segment_lemmas IS 'One row an over-used lemma of a segment, in the latest run of segments.';
COMMENT ON COLUMN segment_lemmas.part IS 'The value of the --by field, as text; NULL without --by.';
COMMENT ON COLUMN segment_lemmas.segment IS 'The segment''s number.';
COMMENT ON COLUMN segment_lemmas.lemma IS 'The lemma.';
COMMENT ON COLUMN segment_lemmas.frequency IS 'Its occurrences in the segment.';
COMMENT ON COLUMN segment_lemmas.total IS 'Its occurrences in the whole text.';
COMMENT ON COLUMN segment_lemmas.specificity IS 'Lafon''s specificity.';

CREATE TABLE _store.segment_series (
    run_id INTEGER,
    row INTEGER,
    part VARCHAR,
    position BIGINT,
    value DOUBLE
);
CREATE VIEW segment_series AS
SELECT * EXCLUDE (run_id, row) FROM _store.segment_series WHERE run_id IN (SELECT id FROM _store.runs WHERE is_latest);
COMMENT ON VIEW segment_series IS 'One row a point of the series that the latest run of segments cut.';
COMMENT ON COLUMN segment_series.part IS 'The value of the --by field, as text; NULL without --by.';
COMMENT ON COLUMN segment_series.position IS 'The last word of its window.';
COMMENT ON COLUMN segment_series.value IS 'The window''s types, or their mean if windows were pooled.';
