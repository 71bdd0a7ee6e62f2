-- One row: a document's name, and how many words it has.
SELECT name, words FROM _store.documents WHERE id = $document;
