-- One row for each rise, with the number of lemmas that first occur in it, and the ten that it uses most.
WITH new AS MATERIALIZED (
    SELECT r.first_position, r.last_position, l.*
    FROM rises AS r
    JOIN lemmas AS l ON l.first_use BETWEEN r.first_position AND r.last_position
)
SELECT r.*, coalesce(new_types, 0) AS new_types, coalesce(new_lemmas, '') AS new_lemmas
FROM rises AS r
LEFT JOIN (SELECT first_position, count(*) AS new_types FROM new GROUP BY ALL) USING (first_position)
LEFT JOIN (
    SELECT first_position, array_to_string(min_by(lemma, (-uses, first_use), 10), ', ') AS new_lemmas
    FROM new WHERE NOT is_stop GROUP BY ALL
) USING (first_position)
ORDER BY first_position;
