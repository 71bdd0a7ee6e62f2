-- One row for each word in a range of documents and sentences. They come in text order,
-- unless DuckDB's preserve_insertion_order is off.
SELECT document_id, word_id, sentence, position, start, joined
FROM _store.occurrences
WHERE document_id BETWEEN $first AND $last
    AND sentence BETWEEN $first_sentence AND $last_sentence;
