-- Makes each correction in `added` hold for each of the given documents.
INSERT INTO _store.corrected_documents
SELECT id, unnest($documents) FROM added;
