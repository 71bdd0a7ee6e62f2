-- Adds a span for each annotation of the given documents that holds words.
INSERT INTO _store.spans BY NAME
SELECT document_id, 'annotation' AS kind, first_position, last_position, label
FROM _store.anchors
WHERE label IS NOT NULL AND status IN ('intact', 'moved')
    AND document_id IN (SELECT unnest(CAST($documents AS INTEGER[])))
ORDER BY ALL;
