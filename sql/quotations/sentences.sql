-- One row a sentence of the given documents, from number $first to $last.
SELECT document_id AS document, sentence, paragraph, text
FROM _store.sentences
WHERE document_id IN (SELECT unnest($documents)) AND sentence BETWEEN $first AND $last
ORDER BY document_id, sentence;
