-- One row a document that has a stored result for this analysis, options and release.
SELECT c.document_id
FROM _store.run_documents AS c
JOIN _store.runs AS r ON r.id = c.run_id
WHERE r.analysis = $analysis AND r.options = $options AND r.version = $version;
