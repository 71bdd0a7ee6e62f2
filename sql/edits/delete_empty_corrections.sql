-- Deletes the corrections that were limited to some places, and have none left.
DELETE FROM _store.corrections
WHERE scope != 'corpus' AND id NOT IN (
    SELECT correction_id FROM _store.corrected_documents
    UNION SELECT correction_id FROM _store.anchors WHERE correction_id IS NOT NULL
);
