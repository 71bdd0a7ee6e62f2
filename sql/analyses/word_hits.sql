-- One row an occurrence of one of $words, whose lengths are $sizes.
SELECT o.document_id, o.sentence, o.position, 1 AS length, o.start, o.start + m.size AS stop
FROM _store.occurrences AS o
JOIN (SELECT unnest($words) AS word_id, unnest($sizes) AS size) AS m USING (word_id)
WHERE o.document_id IN (SELECT unnest($documents));
