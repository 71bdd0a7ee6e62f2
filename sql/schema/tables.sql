-- The private tables. They have no keys: foreign keys would prevent replacing a document in one
-- transaction, and primary keys would make the file many times larger.
CREATE SCHEMA _store;

-- For the tables that analyses declare, and for their views of every run.
CREATE SCHEMA _results;
CREATE SCHEMA by_run;

CREATE TABLE _store.about (
    schema_version INTEGER,
    release VARCHAR,
    last_id INTEGER,
    revision VARCHAR,  -- New whenever documents change.
    epoch VARCHAR,  -- New whenever they change by more than growing in number.
    location VARCHAR  -- The path of this file when it was last opened.
);

CREATE TABLE _store.files (
    id INTEGER,
    path VARCHAR,
    digest VARCHAR,
    settings VARCHAR,
    label VARCHAR  -- The path, extended by the name under which an upload came.
);

-- Files that count once with an identical one in `files`, and take over when that changes or goes.
CREATE TABLE _store.copies (path VARCHAR, digest VARCHAR, settings VARCHAR);

-- A hash of the path of each document that the user removed, so that ingest can say when it returns.
CREATE TABLE _store.removed (mark VARCHAR);

CREATE TABLE _store.documents (
    id INTEGER,
    file_id INTEGER,
    part VARCHAR,  -- Which document of its file; empty if the file is one document.
    name VARCHAR,
    language VARCHAR,
    lemmatizer VARCHAR,
    words INTEGER,
    sentences INTEGER,
    own_metadata VARCHAR,  -- What the file itself says, as JSON.
    field_names VARCHAR[],  -- The same, overridden by the metadata tables.
    field_values VARCHAR[]
);

CREATE TABLE _store.sections (document_id INTEGER, section INTEGER, title VARCHAR);

-- Naming the compression of the large tables spares trying each kind at every commit.
CREATE TABLE _store.sentences (
    document_id INTEGER,
    sentence INTEGER,
    paragraph INTEGER,
    section INTEGER,
    text VARCHAR USING COMPRESSION fsst
);

-- One row a distinct (form, lemma, pos). Rows with the same lemma share a lemma_id.
CREATE TABLE _store.words (id INTEGER, form VARCHAR, lemma VARCHAR, pos VARCHAR, lemma_id INTEGER);

CREATE TABLE _store.occurrences (
    document_id INTEGER USING COMPRESSION rle,
    sentence INTEGER USING COMPRESSION rle,
    position INTEGER USING COMPRESSION bitpacking,
    word_id INTEGER USING COMPRESSION bitpacking,
    start INTEGER USING COMPRESSION bitpacking,  -- Characters before it in its sentence's text.
    joined BOOLEAN USING COMPRESSION bitpacking  -- Whether only a space parts it from the word before.
);

CREATE TABLE _store.frequencies (
    document_id INTEGER, word_id INTEGER, frequency INTEGER, first_position INTEGER
);

CREATE TABLE _store.runs (
    id INTEGER,
    analysis VARCHAR,
    subject VARCHAR,  -- A word, or for a cross-document result a digest of its documents, order and parts.
    options VARCHAR,
    version VARCHAR,  -- The release.
    time TIMESTAMP,
    analysis_version INTEGER,
    is_cross_document BOOLEAN,  -- Whether its result rests on all its documents together.
    notices VARCHAR[]
);

-- A published result is one that the public views show.
CREATE TABLE _store.run_documents (run_id INTEGER, document_id INTEGER, is_published BOOLEAN);
