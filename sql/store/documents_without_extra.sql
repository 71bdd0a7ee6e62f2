-- One row a document whose words were found without the extra that its language needs.
SELECT id, language FROM _store.documents WHERE contains(lemmatizer, $mark);
