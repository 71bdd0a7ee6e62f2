-- The results of `keywords` and `bursts`.
CREATE TABLE _store.keywords (
    run_id INTEGER,
    document_id INTEGER,
    rank INTEGER,
    lemma VARCHAR,
    sentences INTEGER,
    word_type VARCHAR,
    delta_bic DOUBLE,
    alpha DOUBLE,
    beta DOUBLE,
    tau DOUBLE,
    relaxation_time DOUBLE,
    gamma DOUBLE,
    rate DOUBLE,
    transitions INTEGER,
    burstiness DOUBLE,
    p_value DOUBLE,
    q_value DOUBLE,
    bic_kww DOUBLE,
    bic_poisson DOUBLE
);

-- Both lists run over the lags, from 0.
CREATE TABLE _store.autocorrelations (
    run_id INTEGER, document_id INTEGER, lemma VARCHAR, observed DOUBLE[], fitted DOUBLE[]
);

CREATE TABLE _store.bursts (
    run_id INTEGER,
    document_id INTEGER,
    lemma VARCHAR,
    level INTEGER,
    first_sentence INTEGER,
    last_sentence INTEGER
);

CREATE VIEW keywords AS
SELECT d.name AS document, k.* EXCLUDE (run_id, document_id, rank), k.rank
FROM _store.keywords AS k
JOIN _store.documents AS d ON d.id = k.document_id;

COMMENT ON VIEW keywords IS 'One row a lemma in an analysed document.';
COMMENT ON COLUMN keywords.document IS 'The document''s name.';
COMMENT ON COLUMN keywords.lemma IS 'A lemma that is no stop word and no number.';
COMMENT ON COLUMN keywords.sentences IS 'How many sentences hold it.';
COMMENT ON COLUMN keywords.word_type IS 'I if it clusters, II if not; NULL if too rare to fit.';
COMMENT ON COLUMN keywords.delta_bic IS 'bic_poisson - bic_kww: the higher, the more it clusters.';
COMMENT ON COLUMN keywords.alpha IS 'The share of the autocorrelation that decays.';
COMMENT ON COLUMN keywords.beta IS 'How stretched the decay is; 1 is exponential.';
COMMENT ON COLUMN keywords.tau IS 'The decay''s time scale, in sentences.';
COMMENT ON COLUMN keywords.relaxation_time IS 'The decay''s mean duration, in sentences.';
COMMENT ON COLUMN keywords.gamma IS 'The mean autocorrelation at lags of 1 and more.';
COMMENT ON COLUMN keywords.rate IS 'The share of sentences that hold it.';
COMMENT ON COLUMN keywords.transitions IS 'Steps between Kleinberg burst levels.';
COMMENT ON COLUMN keywords.burstiness IS 'A z-score against random placement.';
COMMENT ON COLUMN keywords.p_value IS 'The chance of such burstiness under random placement.';
COMMENT ON COLUMN keywords.q_value IS 'p_value after Benjamini-Hochberg, within the document.';
COMMENT ON COLUMN keywords.bic_kww IS 'BIC of the stretched exponential.';
COMMENT ON COLUMN keywords.bic_poisson IS 'BIC of the step function.';
COMMENT ON COLUMN keywords.rank IS 'Its place in the document''s list, from 1.';

CREATE VIEW autocorrelations AS
SELECT
    d.name AS document,
    a.lemma,
    unnest(range(len(a.observed))) AS lag,
    unnest(a.observed) AS autocorrelation,
    unnest(a.fitted) AS fitted
FROM _store.autocorrelations AS a
JOIN _store.documents AS d ON d.id = a.document_id;

COMMENT ON VIEW autocorrelations IS 'One row a lag of a fitted lemma.';
COMMENT ON COLUMN autocorrelations.document IS 'The document''s name.';
COMMENT ON COLUMN autocorrelations.lemma IS 'A lemma with enough sentences to be fitted.';
COMMENT ON COLUMN autocorrelations.lag IS 'A distance in sentences, from 0.';
COMMENT ON COLUMN autocorrelations.autocorrelation IS 'The chance of meeting the lemma again that far on.';
COMMENT ON COLUMN autocorrelations.fitted IS 'The model''s value: stretched exponential for Type I, step for Type II.';

-- Both commands may have stored the same burst.
CREATE VIEW bursts AS
SELECT DISTINCT d.name AS document, b.lemma, b.level, b.first_sentence, b.last_sentence
FROM _store.bursts AS b
JOIN _store.documents AS d ON d.id = b.document_id;

COMMENT ON VIEW bursts IS 'One row a Kleinberg burst. Higher levels nest inside lower ones.';
COMMENT ON COLUMN bursts.document IS 'The document''s name.';
COMMENT ON COLUMN bursts.lemma IS 'A keyword, or a query of the bursts command: in quotes, unless its hits are just that lemma''s.';
COMMENT ON COLUMN bursts.level IS 'The lemma is about 2^level times denser than its average.';
COMMENT ON COLUMN bursts.first_sentence IS 'The first sentence of the burst.';
COMMENT ON COLUMN bursts.last_sentence IS 'The last sentence of the burst.';
