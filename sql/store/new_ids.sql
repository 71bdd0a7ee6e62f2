-- One row: the last of the ids just reserved.
UPDATE _store.about SET last_id = last_id + $count RETURNING last_id;
