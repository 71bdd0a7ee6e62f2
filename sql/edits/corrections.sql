-- One row a correction, the latest last.
SELECT id, form, lemma, scope FROM _store.corrections ORDER BY id;
