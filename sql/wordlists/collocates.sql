-- One row for each lemma of `counts`, ranked. The windows around $hits hits hold $span of the $size other words.
SELECT
    term,
    CAST(near AS BIGINT) AS frequency,
    _store.log_dice(near, $hits, total) AS log_dice,
    _store.mutual_information(near, $span, total, $size) AS mi,
    _store.log_likelihood(near, total - near, $span, $size - $span) AS log_likelihood,
    CAST(total AS BIGINT) AS total
FROM counts
ORDER BY CASE $sort WHEN 'log_dice' THEN log_dice WHEN 'mi' THEN mi WHEN 'frequency' THEN near ELSE log_likelihood END DESC, term;
