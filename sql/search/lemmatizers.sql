-- One row for each document whose lemmas do not come from simplemma, with their source.
SELECT id AS document_id, coalesce(nullif(regexp_extract(lemmatizer, '^(spacy|none)'), ''), 'file') AS lemmatizer
FROM _store.documents
WHERE NOT starts_with(lemmatizer, 'simplemma');
