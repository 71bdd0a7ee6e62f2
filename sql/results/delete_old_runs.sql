-- One row for each run deleted: the analysis's unpublished runs, except its $kept latest results.
DELETE FROM _store.runs
WHERE analysis = $analysis
    AND id NOT IN (SELECT run_id FROM _store.run_documents WHERE is_published)
    AND (options, subject) NOT IN (
        SELECT (options, subject) FROM _store.runs WHERE analysis = $analysis
        GROUP BY options, subject ORDER BY max(id) DESC LIMIT $kept
    )
RETURNING id;
