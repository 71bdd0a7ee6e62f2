-- One row a private table, and whether it holds the results of analyses.
SELECT table_name, table_name = 'runs' OR bool_or(column_name = 'run_id') AS holds_results
FROM duckdb_columns()
WHERE database_name = $database AND schema_name = '_store'
    AND table_oid IN (SELECT table_oid FROM duckdb_tables())
GROUP BY table_name
ORDER BY table_name;
