-- Deletes the runs by document that have no row left, since their options may quote a removed text.
DELETE FROM _store.runs WHERE NOT is_cross_document AND id NOT IN (FROM filled) RETURNING id;
