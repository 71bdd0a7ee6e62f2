-- Deletes all runs of the named analyses.
DELETE FROM _store.runs WHERE analysis IN (SELECT unnest($names));
