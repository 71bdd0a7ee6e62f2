-- One row a place that one of the `chosen` corrections is limited to. A whole document has no positions.
SELECT correction_id, document_id, first_position, last_position
FROM (FROM _store.anchors UNION ALL BY NAME FROM _store.corrected_documents)
WHERE correction_id IN (SELECT id FROM chosen);
