-- One row for each distinct word of the corpus, up to the id $last.
SELECT id AS word_id, form, lemma, lemma_id, pos FROM _store.words WHERE id <= $last;
