-- One row a published result of a document, whose place a result in `wanted` takes.
SELECT c.run_id, c.document_id
FROM _store.run_documents AS c
JOIN _store.runs AS r ON r.id = c.run_id
JOIN wanted AS w ON w.document_id = c.document_id AND w.run_id != c.run_id
WHERE r.analysis = $analysis AND r.subject = $subject AND c.is_published;
