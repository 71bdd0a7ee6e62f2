-- One row for each distinct word of the corpus.
SELECT id AS word_id, form, lemma, lemma_id, pos, CAST(length(form) AS INTEGER) AS size
FROM _store.words;
