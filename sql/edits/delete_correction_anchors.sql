-- Ends corrections at the positions of `places`.
DELETE FROM _store.anchors AS a
USING places AS p
WHERE a.correction_id = p.correction_id AND a.document_id = p.document_id AND a.first_position = p.first_position;
