-- One row a word of a run of documents. A plain scan keeps the text's order, unless that is turned off.
SELECT document_id, word_id, sentence, position, start
FROM _store.occurrences
WHERE document_id BETWEEN $first_document AND $last_document
    AND sentence BETWEEN $first_sentence AND $last_sentence;
