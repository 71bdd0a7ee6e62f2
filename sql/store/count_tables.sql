-- One row: whether the file has our marker table, and how many tables and views it has.
SELECT count(*) FILTER (schema_name = '_store' AND table_name = 'about'), count(*)
FROM (
    SELECT schema_name, table_name FROM duckdb_tables()
    UNION ALL
    SELECT schema_name, view_name FROM duckdb_views() WHERE NOT internal
);
