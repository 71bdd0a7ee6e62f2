-- One row: the path of the open database.
SELECT path FROM duckdb_databases() WHERE database_name = current_database();
