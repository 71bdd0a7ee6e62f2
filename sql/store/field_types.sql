-- One row a field of the user's, with the narrowest type that holds all its values.
-- A number with a leading zero is a code, and stays text. So do values that would become one
-- number, such as 3.1 and 3.10, and those that end in a space, which marks declared text.
SELECT
    name,
    CASE
        WHEN bool_and(regexp_full_match(value, '-?(0|[1-9]\d{0,17})') AND value <> '-0') THEN 'BIGINT'
        WHEN bool_and(regexp_full_match(value, '-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d\d?)?'))
            AND count(DISTINCT try_cast(value AS DOUBLE)) = count(value)
            THEN 'DOUBLE'
        WHEN bool_and(value IN ('true', 'false')) THEN 'BOOLEAN'
        WHEN bool_and(
            regexp_full_match(value, '\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d+)?)?')
            AND try_cast(value AS TIMESTAMP) IS NOT NULL
        ) THEN if(max(len(value)) = 10, 'DATE', 'TIMESTAMP')
        ELSE 'VARCHAR'
    END
FROM (SELECT DISTINCT unnest(field_names) AS name, unnest(field_values) AS value FROM _store.documents)
WHERE name NOT IN ('title', 'author', 'year')
GROUP BY name
ORDER BY name;
