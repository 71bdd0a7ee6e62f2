-- One row a correction, the latest last.
FROM _store.corrections ORDER BY id;
