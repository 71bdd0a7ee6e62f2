-- One row a sentence at a `row` of `wanted`. This is the quickest way to scattered rows.
SELECT rowid AS row, document_id, sentence, text FROM _store.sentences WHERE rowid IN (FROM wanted);
