-- Applies the metadata in `staged`.
UPDATE _store.documents AS d
SET field_names = s.field_names, field_values = s.field_values
FROM staged AS s
WHERE s.id = d.id;
