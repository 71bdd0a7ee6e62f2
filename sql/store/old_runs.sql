-- One row a run of the analysis beyond the newest few.
SELECT id, analysis FROM _store.runs WHERE analysis = $analysis ORDER BY id DESC OFFSET $kept;
