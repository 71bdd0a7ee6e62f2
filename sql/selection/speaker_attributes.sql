-- One row for each attribute that a speech has, and whether all its values are whole numbers.
WITH objects AS (SELECT DISTINCT attributes FROM _store.spans WHERE kind = 'speech'),
pairs AS (SELECT attributes, unnest(json_keys(attributes)) AS key FROM objects)
SELECT key, bool_and(regexp_full_match(attributes ->> key, '-?(0|[1-9]\d{0,17})')) AS is_number
FROM pairs
WHERE regexp_full_match(key, '[\pL\pN_]+')
GROUP BY key
ORDER BY key;
