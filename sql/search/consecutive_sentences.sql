-- One row for each sentence of a document, from $first on.
SELECT sentence, paragraph, text
FROM _store.sentences
WHERE document_id = $document AND sentence >= $first AND sentence < $first + $count
ORDER BY sentence;
