-- One row for each result table, with its comment and its columns' names and types.
SELECT t.table_name, t.comment, list([c.column_name, c.data_type] ORDER BY c.column_index)
FROM duckdb_tables() AS t
JOIN duckdb_columns() AS c USING (database_name, schema_name, table_name)
WHERE schema_name = '_results'
GROUP BY ALL;
