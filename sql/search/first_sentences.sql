-- One row for each document, with the rowid of its first sentence. Its other sentences follow that row.
SELECT document_id, rowid AS row FROM _store.sentences WHERE sentence = 1;
