-- One row a private table.
SELECT schema_name, table_name FROM duckdb_tables()
WHERE database_name = $database AND schema_name IN ('_store', '_results');
