-- One row for each term in `spellings`, in order, with the first position of its commonest spelling.
SELECT min(position) AS position
FROM spellings
GROUP BY term, spelled
QUALIFY row_number() OVER (PARTITION BY term ORDER BY sum(len) DESC, min(position)) = 1
ORDER BY term;
