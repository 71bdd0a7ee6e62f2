-- One row a sentence whose key is in $keys. The first two conditions let the scan skip the others.
SELECT CAST(document_id AS BIGINT) << 32 | sentence AS key, text
FROM _store.sentences
WHERE document_id IN (SELECT unnest($documents))
    AND sentence IN (SELECT unnest($sentences))
    AND key IN (SELECT unnest($keys));
