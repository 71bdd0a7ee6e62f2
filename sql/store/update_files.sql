-- Gives files the paths and settings in `staged`.
UPDATE _store.files AS f SET path = s.path, label = s.label, settings = s.settings FROM staged AS s WHERE s.id = f.id;
