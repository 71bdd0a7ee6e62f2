-- One row a document, in the default order, with its private id last.
SELECT v.*, d.id AS _id
FROM documents AS v
JOIN _store.documents AS d USING (name)
ORDER BY v.year NULLS LAST, name;
