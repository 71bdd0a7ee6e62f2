-- One row a public view, with its columns. Views without a comment or with an odd name are
-- taken for the user's own, and left out.
SELECT v.view_name, list(c.column_name)
FROM duckdb_views() AS v
JOIN duckdb_columns() AS c ON c.table_oid = v.view_oid
WHERE NOT v.internal AND NOT v.temporary AND v.comment IS NOT NULL AND regexp_full_match(v.view_name, '\w+')
GROUP BY ALL
ORDER BY ALL;
