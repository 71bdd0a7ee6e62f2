-- Deletes the analysis's unpublished runs, but for the $kept results that were stored last.
-- One row a deleted run.
DELETE FROM _store.runs
WHERE analysis = $analysis
    AND id NOT IN (SELECT run_id FROM _store.run_documents WHERE is_published)
    AND (options, subject) NOT IN (
        SELECT (options, subject) FROM _store.runs WHERE analysis = $analysis
        GROUP BY options, subject ORDER BY max(id) DESC LIMIT $kept
    )
RETURNING id;
