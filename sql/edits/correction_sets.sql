-- One row a set of limited corrections, with the documents that have just these.
WITH own AS (
    SELECT document_id, list_sort(list(correction_id)) AS ids
    FROM (FROM _store.corrected_documents UNION SELECT correction_id, document_id FROM _store.anchors)
    WHERE correction_id IS NOT NULL
    GROUP BY ALL
)
SELECT ids, list(document_id) FROM own GROUP BY ids;
