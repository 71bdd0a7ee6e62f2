-- One row a line of verse that begins in the given documents' sentences from number $first to $last.
SELECT s.document_id AS document, s.kind, s.first_position
FROM _store.spans AS s
JOIN _store.occurrences AS o ON o.document_id = s.document_id AND o.position = s.first_position
WHERE s.kind = 'line' AND o.document_id IN (SELECT unnest($documents)) AND o.sentence BETWEEN $first AND $last;
