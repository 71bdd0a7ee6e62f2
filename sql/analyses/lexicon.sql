-- One row a distinct word of the corpus, with one kind of apostrophe.
SELECT
    id AS word_id,
    replace(form, '’', '''') AS form,
    lower(replace(form, '’', '''')) AS lower,
    lemma,
    lemma_id,
    pos,
    CAST(length(form) AS INTEGER) AS size
FROM _store.words;
