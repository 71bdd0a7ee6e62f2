-- One row a word of the given documents, in their sentences from number $first to $last.
SELECT document_id AS document, sentence, position, word_id AS word, start, joined
FROM _store.occurrences
WHERE document_id IN (SELECT unnest($documents)) AND sentence BETWEEN $first AND $last
ORDER BY document_id, position;
