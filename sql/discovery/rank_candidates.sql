-- One row for each of the $most best candidates in `counts`, in order: the focus words, then the terms
-- that share their sentences, however rare elsewhere, then by $rank_by.
FROM counts
WHERE (is_maximal OR length = 1 OR $subphrases) AND (is_focus OR NOT $only_focus)
ORDER BY is_focus DESC,
    if(NOT is_focus AND near_focus > 1, near_focus * near_focus / frequency, 0) DESC,
    CASE $rank_by WHEN 'frequency' THEN frequency WHEN 'length' THEN if(frequency > 1, length, 0)
        ELSE frequency * length END DESC,
    frequency DESC, length DESC, position
LIMIT $most;
