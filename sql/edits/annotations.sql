-- One row an annotation, as in the view, with its document's id.
SELECT a.* EXCLUDE (correction_id), coalesce(d.name, gone.name) AS document
FROM _store.anchors AS a
LEFT JOIN _store.documents AS d ON d.id = a.document_id
LEFT JOIN _store.absent_documents AS gone ON gone.id = a.document_id
WHERE a.label IN (SELECT label FROM labels);
