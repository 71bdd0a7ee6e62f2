-- One row for each phrase in `mentions`, with its commonest spelling. x, y and z are word ids, and z may be 0.
WITH counts AS (SELECT rank, x, y, z, has_capitals, count(*) AS uses FROM mentions JOIN cases USING (text) GROUP BY ALL),
spelled AS (
    SELECT rank, uses, has_capitals, regexp_replace(concat_ws(' ', a.form, b.form, c.form), '([''’]) ', '\1', 'g') AS written
    FROM counts
    JOIN _store.words AS a ON a.id = x
    JOIN _store.words AS b ON b.id = y
    LEFT JOIN _store.words AS c ON c.id = z
)
SELECT rank, if(has_capitals, written, lower(written)) AS term
FROM spelled
GROUP BY rank, term
QUALIFY row_number() OVER (PARTITION BY rank ORDER BY sum(uses) DESC, term) = 1;
