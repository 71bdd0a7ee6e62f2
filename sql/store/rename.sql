-- Gives documents the names in `renamed`.
UPDATE _store.documents AS d SET name = r.name FROM renamed AS r WHERE r.id = d.id;
