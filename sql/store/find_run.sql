-- One row a stored joint result for this analysis, options, selection and release.
SELECT id, is_latest FROM _store.runs
WHERE analysis = $analysis AND options = $options AND subject = $subject AND version = $version;
