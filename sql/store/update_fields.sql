-- Gives documents the metadata in `staged`. One row a document that it changed.
UPDATE _store.documents AS d
SET field_names = s.field_names, field_values = s.field_values
FROM staged AS s
WHERE s.id = d.id AND (d.field_names, d.field_values) != (s.field_names, s.field_values)
RETURNING d.id;
