-- One row for each public table or view that shows no results, such as one of the user's own.
SELECT lower(table_name) FROM duckdb_tables() WHERE schema_name = 'main'
UNION ALL
SELECT lower(view_name) FROM duckdb_views()
WHERE schema_name = 'main' AND NOT internal
    AND NOT list_contains(regexp_extract_all(sql, '_(?:results|store)\."?(\w+)', 1), lower(view_name));
