-- One row for each of $words in each document that has it, with its frequency there.
SELECT word_id, document_id, frequency FROM _store.frequencies WHERE word_id IN (SELECT unnest($words));
