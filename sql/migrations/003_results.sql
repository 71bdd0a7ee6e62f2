-- From schema 2 to 3: result tables leave the versioned schema, a result may be unpublished,
-- and documents get a stamp.
CREATE SCHEMA _results;
CREATE SCHEMA by_run;

CREATE OR REPLACE TABLE _store.documents AS SELECT *, hash(uuid()) AS stamp FROM _store.documents;

CREATE OR REPLACE TABLE _store.run_documents AS
SELECT c.*, r.is_latest IS NOT false AS is_published
FROM _store.run_documents AS c
JOIN _store.runs AS r ON r.id = c.run_id;

-- Without an analysis_version, a result stays in the views but is not reused.
CREATE OR REPLACE TABLE _store.runs AS
SELECT * EXCLUDE (is_latest), NULL::INTEGER AS analysis_version, is_latest IS NOT NULL AS is_cross_document, []::VARCHAR[] AS notices
FROM _store.runs;

CREATE TABLE _results.keywords AS SELECT run_id, rank AS row, * EXCLUDE (run_id, rank), rank FROM _store.keywords;
CREATE TABLE _results.autocorrelations AS SELECT run_id, 0 AS row, * EXCLUDE (run_id) FROM _store.autocorrelations;
CREATE TABLE _results.bursts AS SELECT run_id, 0 AS row, * EXCLUDE (run_id) FROM _store.bursts;
CREATE TABLE _results.profile AS
SELECT run_id, 0 AS row, document_id, words, types, words / sentences AS sentence_length, mattr, mtld, yule_k
FROM _store.profile JOIN _store.documents ON id = document_id;
DROP TABLE _store.keywords;
DROP TABLE _store.autocorrelations;
DROP TABLE _store.bursts;
DROP TABLE _store.profile;

CREATE TABLE _results.growth AS FROM _store.growth; DROP TABLE _store.growth;
CREATE TABLE _results.growth_rises AS FROM _store.growth_rises; DROP TABLE _store.growth_rises;
CREATE TABLE _results.diversity AS FROM _store.diversity; DROP TABLE _store.diversity;
CREATE TABLE _results.segments AS FROM _store.segments; DROP TABLE _store.segments;
CREATE TABLE _results.segmentations AS FROM _store.segmentations; DROP TABLE _store.segmentations;
CREATE TABLE _results.segment_lemmas AS FROM _store.segment_lemmas; DROP TABLE _store.segment_lemmas;
CREATE TABLE _results.segment_series AS FROM _store.segment_series; DROP TABLE _store.segment_series;
CREATE TABLE _results.terms AS FROM _store.terms; DROP TABLE _store.terms;
CREATE TABLE _results.links AS FROM _store.links; DROP TABLE _store.links;
CREATE TABLE _results.bridges AS FROM _store.bridges; DROP TABLE _store.bridges;
CREATE TABLE _results.whispers AS FROM _store.whispers; DROP TABLE _store.whispers;
CREATE TABLE _results.passages AS FROM _store.passages; DROP TABLE _store.passages;
CREATE TABLE _results.keyness AS FROM _store.keyness; DROP TABLE _store.keyness;
CREATE TABLE _results.distances AS FROM _store.distances; DROP TABLE _store.distances;
CREATE TABLE _results.distance_tree AS FROM _store.distance_tree; DROP TABLE _store.distance_tree;
