-- One row an occurrence of a word in `members`.
SELECT o.document_id, o.sentence, o.position, 1 AS length, o.start, o.start + m.size AS stop
FROM _store.occurrences AS o
JOIN members AS m USING (word_id)
WHERE o.document_id IN (SELECT unnest($documents));
