-- One row for each sentence whose rowid is in `wanted`. This is the quickest way to read scattered rows.
SELECT rowid AS row, document_id, sentence, text FROM _store.sentences WHERE rowid IN (FROM wanted);
