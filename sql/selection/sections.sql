-- One row for each section of the documents in `selected`. Together they cover every word.
SELECT
    document_id,
    first_position,
    coalesce(lead(first_position) OVER (PARTITION BY document_id ORDER BY section) - 1, words) AS last_position,
    section,
    title AS section_title
FROM _store.sections JOIN selected USING (document_id);
