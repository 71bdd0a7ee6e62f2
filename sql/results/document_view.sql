-- One row for each stored row of an analysis by document. A template for its views.
SELECT run_id AS run, d.name AS document, t.* EXCLUDE (run_id, row, document_id)
FROM _results.{table} AS t
JOIN _store.documents AS d ON d.id = t.document_id
SEMI JOIN (FROM _store.run_documents WHERE {condition}) USING (run_id, document_id);
