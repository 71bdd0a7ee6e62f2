-- One row a public view, with its columns. The user's own views have no comment, or odd names.
SELECT v.view_name, list(c.column_name)
FROM duckdb_views() AS v
JOIN duckdb_columns() AS c ON c.table_oid = v.view_oid
WHERE NOT v.internal AND NOT v.temporary AND v.comment IS NOT NULL AND regexp_full_match(v.view_name, '\w+')
GROUP BY ALL
ORDER BY ALL;
