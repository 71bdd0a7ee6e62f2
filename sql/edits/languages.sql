-- One row a language of the corpus.
SELECT DISTINCT language FROM _store.documents;
