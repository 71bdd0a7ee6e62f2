-- One row a document with words among $words, whose tests are the same places of $tests.
SELECT m.test, f.document_id, CAST(sum(f.frequency) AS INTEGER) AS frequency
FROM _store.frequencies AS f
JOIN (SELECT unnest(CAST($words AS INTEGER[])) AS word_id, unnest(CAST($tests AS INTEGER[])) AS test) AS m USING (word_id)
GROUP BY ALL;
