-- One row an occurrence in the given documents, and a correction of `covered` whose form covers it.
SELECT o.document_id, o.position AS first_position, o.position AS last_position, c.correction_id
FROM _store.occurrences AS o
JOIN _store.documents AS d ON d.id = o.document_id
JOIN covered AS c ON c.word_id = o.word_id AND c.language = d.language
WHERE d.id IN (SELECT unnest($documents));
