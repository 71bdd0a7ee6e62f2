-- One row for each word or term, as in _store.words. A word that was stored meanwhile must not take a term's id.
SELECT id, form, lemma, pos, lemma_id FROM _store.words WHERE id < (SELECT min(word_id) FROM own_terms)
UNION ALL
SELECT word_id, term, term, NULL, word_id FROM own_terms
