-- One row for each distinct word of the corpus, with its length in characters.
SELECT id, CAST(length(form) AS INTEGER) AS size FROM _store.words;
