-- One row a document that has heads and relations.
SELECT DISTINCT document_id FROM _store.dependencies WHERE distance IS NOT NULL AND relation IS NOT NULL;
