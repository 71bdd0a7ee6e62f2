-- Deletes the annotations in `doomed`.
DELETE FROM _store.anchors AS a
USING doomed AS d
WHERE a.document_id = d.document_id AND a.label = d.label AND a.status = d.status AND a.text = d.text
    AND a.first_position = d.first_position AND a.last_position = d.last_position;
