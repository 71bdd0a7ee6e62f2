-- One row for each word from position $first to $last of the documents in `offsets`, with its position in their concatenation.
SELECT j.before + o.position AS position, o.word_id, o.sentence, o.joined
FROM _store.occurrences AS o
JOIN offsets AS j USING (document_id)
WHERE o.position BETWEEN $first AND $last;
