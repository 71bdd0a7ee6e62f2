-- Gives the new rows of the `renamed` words the ids of the old.
UPDATE _store.words AS w SET id = r.word_id FROM renamed AS r WHERE w.id = r.new_id;
