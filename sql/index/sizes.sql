-- One row for each document, in the order in which their words are stored.
SELECT id, words, sentences, stamp FROM _store.documents ORDER BY id;
