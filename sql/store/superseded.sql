-- One row a stored result of a document that a new run replaces.
SELECT c.run_id, c.document_id
FROM _store.run_documents AS c
JOIN _store.runs AS r ON r.id = c.run_id
WHERE r.analysis = $analysis AND r.subject = $subject AND c.document_id IN (SELECT unnest($documents));
