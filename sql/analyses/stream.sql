-- One row a word of the documents in `joined` between two positions, with its place in their joined text.
SELECT j.before + o.position AS position, o.word_id, o.sentence, o.joined
FROM _store.occurrences AS o
JOIN joined AS j USING (document_id)
WHERE o.position BETWEEN $first AND $last;
