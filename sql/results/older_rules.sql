-- One row for each document that was parsed under an earlier version of the rules.
SELECT id FROM _store.documents WHERE try_cast(regexp_extract(lemmatizer, 'rules (\d+)', 1) AS INTEGER) < $rules;
