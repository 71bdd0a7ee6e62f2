-- One row for each term in `spellings`, in order, with the first position and word id of its commonest spelling.
SELECT min(position) AS position, arg_min(word_id, position) AS word_id
FROM spellings
GROUP BY term, spelled
QUALIFY row_number() OVER (PARTITION BY term ORDER BY sum(len) DESC, min(position)) = 1
ORDER BY term;
