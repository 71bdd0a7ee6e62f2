-- One row a word of the documents in `offsets` between two positions, with its place in their concatenation.
SELECT j.before + o.position AS position, o.word_id, o.sentence, o.joined
FROM _store.occurrences AS o
JOIN offsets AS j USING (document_id)
WHERE o.position BETWEEN $first AND $last;
