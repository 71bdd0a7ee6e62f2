-- One row for each sentence of `wanted`, in its order.
SELECT text FROM wanted JOIN _store.sentences USING (document_id, sentence) ORDER BY index;
