-- Makes the views show the results by document in `wanted`, in place of those that they showed.
UPDATE _store.run_documents AS c SET is_published = c.run_id = w.run_id
FROM wanted AS w, _store.runs AS r
WHERE w.document_id = c.document_id AND r.id = c.run_id
    AND r.analysis = $analysis AND r.subject = $subject;
