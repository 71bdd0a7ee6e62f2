-- One row a correction, the latest last, with the documents that it is limited to.
SELECT id, form, name, scope, ARRAY(SELECT document_id FROM _store.corrected_documents WHERE correction_id = c.id)
FROM _store.corrections AS c
ORDER BY id;
