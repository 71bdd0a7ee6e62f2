-- From schema 1 to 2: the database remembers where it is, copies of files, removed documents, and
-- several metadata tables for a file.
ALTER TABLE _store.about ADD COLUMN location VARCHAR;

CREATE TABLE _store.copies (path VARCHAR, digest VARCHAR, settings VARCHAR);

CREATE TABLE _store.removed (mark VARCHAR);

UPDATE _store.files
SET settings = json_merge_patch(settings, json_object('options', json_object(
    'table', NULL,
    'row', NULL,
    'tables', json_array(json_object(
        'path', json_extract(settings, '$.options.table'),
        'depth', json_extract(settings, '$.options.depth'),
        'row', json_extract(settings, '$.options.row')
    ))
)))
WHERE json_exists(settings, '$.options.table');

-- The analyses whose stored results were wrong. Their rows in the result tables go with the runs.
DELETE FROM _store.runs WHERE analysis IN (
    'distances',
    'keyness',
);

-- Terms of several languages were all filtered by each other's stop words.
DELETE FROM _store.runs WHERE analysis = 'discovery' AND id IN (
    SELECT c.run_id
    FROM _store.run_documents AS c
    JOIN _store.documents AS d ON d.id = c.document_id
    GROUP BY c.run_id
    HAVING count(DISTINCT d.language) > 1
);

-- They were ranked by their use in the whole text.
UPDATE _store.growth_rises SET new_lemmas = NULL;
