-- One row: how many tables and views the file has.
SELECT count(*)
FROM (
    SELECT schema_name, table_name FROM duckdb_tables()
    UNION ALL
    SELECT schema_name, view_name FROM duckdb_views() WHERE NOT internal
);
