-- One row for each stored row of an analysis across documents. A template for its views.
SELECT run_id AS run, * EXCLUDE (run_id, row)
FROM _results.{table}
WHERE run_id IN (SELECT run_id FROM _store.run_documents WHERE {condition});
