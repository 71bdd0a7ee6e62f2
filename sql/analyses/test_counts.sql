-- One row a test in a document that has words which pass it.
SELECT m.test, f.document_id, CAST(sum(f.frequency) AS INTEGER) AS frequency
FROM _store.frequencies AS f
JOIN members AS m USING (word_id)
GROUP BY ALL;
