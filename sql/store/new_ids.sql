-- Reserves $count ids. One row: the last of them.
UPDATE _store.about SET last_id = last_id + $count RETURNING last_id;
