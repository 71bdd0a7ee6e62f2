-- Makes the views of an analysis show this run.
UPDATE _store.runs SET is_latest = (id = $id) WHERE analysis = $analysis;
