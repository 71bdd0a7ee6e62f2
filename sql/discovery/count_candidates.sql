-- One row for each distinct candidate term in `candidates`, which may hold earlier counts too.
SELECT key, min(length) AS length, bool_or(is_focus) AS is_focus, bool_or(is_maximal) AS is_maximal,
    sum(frequency)::BIGINT AS frequency, sum(near_focus::BIGINT)::BIGINT AS near_focus, min(position) AS position
FROM candidates
GROUP BY key;
