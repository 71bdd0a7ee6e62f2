-- One row for each word in `places`, in their order: its sentence and its section's title.
SELECT o.sentence, c.title AS section
FROM places AS p
JOIN _store.occurrences AS o USING (document_id, position)
JOIN _store.sentences AS s USING (document_id, sentence)
JOIN _store.sections AS c USING (document_id, section)
ORDER BY p.index;
