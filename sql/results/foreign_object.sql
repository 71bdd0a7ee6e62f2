-- One row a table or view of this name that shows no results, such as one of the user's own.
SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main' AND lower(table_name) = $name
UNION ALL
SELECT view_name FROM duckdb_views()
WHERE schema_name = 'main' AND lower(view_name) = $name AND NOT regexp_matches(sql, '_(results|store)\."?' || $name);
