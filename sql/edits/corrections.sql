-- One row a correction of lemmas, the latest last. One to a name of several words changes no lemma.
SELECT id, form, lemma, scope FROM _store.corrections
WHERE name = lemma OR NOT contains(name, ' ')
ORDER BY id;
