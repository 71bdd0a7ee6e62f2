-- One row for each document of `wanted` that has a stored result with this key, and the latest such run.
SELECT c.document_id, max(r.id) AS run_id, arg_max(c.is_published, r.id) AS is_published
FROM _store.run_documents AS c
JOIN _store.runs AS r ON r.id = c.run_id
WHERE (r.analysis, r.analysis_version, r.options, r.subject) = ($analysis, $version, $options, $subject)
    AND c.document_id IN (FROM wanted)
GROUP BY c.document_id;
