-- The private tables. They have no keys: foreign keys would prevent replacing a document in one
-- transaction, and primary keys would make the file many times larger.
CREATE SCHEMA _store;

-- For the tables that analyses declare, and for their views of every run.
CREATE SCHEMA _results;
CREATE SCHEMA by_run;

-- One row: the versions and the state of this file.
CREATE TABLE _store.about (
    schema_version INTEGER,
    release VARCHAR,
    last_id INTEGER,
    revision VARCHAR,  -- New whenever documents change.
    epoch VARCHAR,  -- New when documents are changed or removed, but not when they are added.
    location VARCHAR  -- The path of this file when it was last opened.
);

-- One row an ingested file that has documents.
CREATE TABLE _store.files (
    id INTEGER,
    path VARCHAR,
    digest VARCHAR,  -- The SHA-256 of its bytes.
    settings VARCHAR,  -- JSON: the recipe, options and metadata of `File` in store/files.py.
    label VARCHAR  -- The path, extended by the name under which an upload came.
);

-- One row a duplicate of a file in `files`. It takes over if that file changes or goes.
CREATE TABLE _store.copies (path VARCHAR, digest VARCHAR, settings VARCHAR);

-- One row a removed document: a hash of its path, so that ingest can say if it returns.
CREATE TABLE _store.removed (mark VARCHAR);

-- One row a document.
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
    field_values VARCHAR[],
    stamp UBIGINT  -- A random number, by which the search index knows this very text.
);

-- One row a section of a document.
CREATE TABLE _store.sections (
    document_id INTEGER, section INTEGER, title VARCHAR, first_sentence INTEGER, first_position INTEGER
);

-- One row a stretch of a document's words. The view `spans` explains the columns. A stage direction,
-- of the kind `direction`, has no words: its last_position is that of the word before it.
CREATE TABLE _store.spans (
    document_id INTEGER,
    kind VARCHAR,
    first_position INTEGER,
    last_position INTEGER,
    label VARCHAR,
    attributes VARCHAR
);

-- One row a sentence. Large tables name their compression, or each commit would try every kind.
CREATE TABLE _store.sentences (
    document_id INTEGER,
    sentence INTEGER,
    paragraph INTEGER,
    section INTEGER,
    text VARCHAR USING COMPRESSION fsst
);

-- One row a distinct word. Rows with the same lemma share a lemma_id.
CREATE TABLE _store.words (
    id INTEGER,
    form VARCHAR,
    lemma VARCHAR,
    pos VARCHAR,
    lemma_id INTEGER,
    correction_id INTEGER,  -- The correction that gave it its lemma, if any,
    original_lemma VARCHAR  -- and the lemma that it had before.
);

-- One row a word of the running text.
CREATE TABLE _store.occurrences (
    document_id INTEGER USING COMPRESSION rle,
    sentence INTEGER USING COMPRESSION rle,
    position INTEGER USING COMPRESSION bitpacking,
    word_id INTEGER USING COMPRESSION bitpacking,
    start INTEGER USING COMPRESSION bitpacking,  -- Characters before it in its sentence's text.
    joined BOOLEAN USING COMPRESSION bitpacking  -- Whether only a space follows the word before.
);

-- One row a word whose grammar is known. The view `dependencies` explains the labels.
CREATE TABLE _store.dependencies (
    document_id INTEGER USING COMPRESSION rle,
    sentence INTEGER USING COMPRESSION rle,
    position INTEGER USING COMPRESSION bitpacking,
    distance INTEGER USING COMPRESSION bitpacking,  -- From it to its head, in words; 0 for a root.
    relation VARCHAR,
    tag VARCHAR,
    entity VARCHAR
);

-- One row a distinct word in a document.
CREATE TABLE _store.frequencies (
    document_id INTEGER, word_id INTEGER, frequency INTEGER, first_position INTEGER
);

-- One row a correction. One with the scope `documents` has rows in `corrected_documents`, and one
-- with the scope `occurrences` in `anchors`. Where several cover a word, the highest id decides.
-- Its `name` is the lemma as it was typed, capitals and all.
CREATE TABLE _store.corrections (id INTEGER, form VARCHAR, lemma VARCHAR, scope VARCHAR, name VARCHAR);
CREATE TABLE _store.corrected_documents (correction_id INTEGER, document_id INTEGER);

-- One row a field that the user has set in a document. An empty value clears the field.
CREATE TABLE _store.field_edits (document_id INTEGER, field VARCHAR, value VARCHAR);

-- One row a passage that has the user's label, or else a correction. The view `annotations` explains
-- the columns. Words are joined by spaces, and a space within one becomes a no-break space.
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

-- One row an edited document that its file no longer gives, as after --split. Its edits wait for it.
CREATE TABLE _store.absent_documents (
    id INTEGER, file_id INTEGER, part VARCHAR, name VARCHAR, fingerprint UBIGINT
);

-- One row a stored computation of an analysis. Its results are in the schema `_results`.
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

-- One row a document that a run covers. A published result is one that the public views show.
CREATE TABLE _store.run_documents (run_id INTEGER, document_id INTEGER, is_published BOOLEAN);
