-- One row a private table whose rows belong to runs.
SELECT table_name FROM duckdb_columns() WHERE schema_name = '_store' AND column_name = 'run_id';
