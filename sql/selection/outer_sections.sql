-- One row for each section on the outermost level that has several in a document of `selected`. A level with one
-- section is the book's title.
WITH nested AS (
    SELECT *, count(*) OVER (PARTITION BY document_id, level) AS siblings
    FROM (
        SELECT *, CAST(attributes ->> 'level' AS INTEGER) AS level
        FROM _store.spans SEMI JOIN selected USING (document_id)
        WHERE kind = 'section'
    )
)
SELECT document_id, first_position, last_position, label AS outer_section
FROM nested
WHERE siblings > 1
QUALIFY level = min(level) OVER (PARTITION BY document_id);
