-- One row a macro in the public schema.
SELECT DISTINCT lower(function_name) FROM duckdb_functions() WHERE NOT internal AND schema_name = 'main';
