-- One row a document's count of one of $words.
SELECT word_id, document_id, frequency FROM _store.frequencies WHERE word_id IN (SELECT unnest($words));
