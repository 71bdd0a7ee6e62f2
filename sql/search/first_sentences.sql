-- One row a document, with the row of its first sentence. The others follow it.
SELECT document_id, rowid AS row FROM _store.sentences WHERE sentence = 1;
