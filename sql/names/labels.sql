-- One row a label of names in the given documents, with the correction that gave it and what it was.
SELECT
    label,
    CAST(attributes ->> 'correction_id' AS INTEGER) AS correction_id,
    attributes ->> 'original_label' AS original_label,
    count(*) AS mentions
FROM _store.spans
WHERE kind = 'name' AND document_id IN (SELECT unnest(CAST($documents AS INTEGER[])))
GROUP BY ALL
ORDER BY mentions DESC, label, original_label;
