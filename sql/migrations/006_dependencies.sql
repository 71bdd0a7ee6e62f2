-- Documents get a place for their grammar, which is known only when their files are read again.
CREATE TABLE _store.dependencies (
    document_id INTEGER USING COMPRESSION rle,
    sentence INTEGER USING COMPRESSION rle,
    position INTEGER USING COMPRESSION bitpacking,
    distance INTEGER USING COMPRESSION bitpacking,  -- From it to its head, in words; 0 for a root.
    relation VARCHAR,
    tag VARCHAR,
    entity VARCHAR
);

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
