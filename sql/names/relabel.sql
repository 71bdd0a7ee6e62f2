-- Gives the mentions in `changes` their new labels. A corrected one remembers its original label.
UPDATE _store.spans AS s
SET label = c.new_label,
    attributes = CASE WHEN c.new_correction_id IS NOT NULL
        THEN json_object('original_label', c.original_label, 'correction_id', c.new_correction_id) END
FROM changes AS c
WHERE s.kind = 'name' AND s.document_id = c.document_id AND s.first_position = c.first_position;
