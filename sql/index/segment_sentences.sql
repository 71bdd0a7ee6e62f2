-- One row for each sentence in a range of documents and sentences.
SELECT document_id, sentence, text
FROM _store.sentences
WHERE document_id BETWEEN $first AND $last
    AND sentence BETWEEN $first_sentence AND $last_sentence;
