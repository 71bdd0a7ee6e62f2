-- One row for each titled section of the given documents, with its first sentence and word.
SELECT document_id, title, first_sentence AS sentence, first_position AS position
FROM _store.sections
WHERE title IS NOT NULL AND document_id IN (SELECT unnest($documents))
ORDER BY document_id, section;
