-- One row a word of a run of documents. A plain scan keeps the stored order, which is the text's.
SELECT word_id, sentence, position, start
FROM _store.occurrences
WHERE document_id BETWEEN $first_document AND $last_document
    AND sentence BETWEEN $first_sentence AND $last_sentence;
