-- Adds the words of `staged` that are new. A new lemma takes the id of its first word.
INSERT INTO _store.words
WITH known AS MATERIALIZED (
    SELECT * FROM _store.words WHERE lemma IN (SELECT lemma FROM staged)
),
fresh AS (
    SELECT
        (SELECT coalesce(max(greatest(id, lemma_id)), 0) FROM _store.words) + row_number() OVER () AS id,
        s.form,
        s.lemma,
        s.*
    FROM staged AS s
    ANTI JOIN known AS k
        ON k.form = s.form AND k.lemma = s.lemma AND k.pos IS NOT DISTINCT FROM s.pos
        AND k.correction_id IS NOT DISTINCT FROM s.correction_id
        AND k.original_lemma IS NOT DISTINCT FROM s.original_lemma
),
lemmas AS (
    SELECT lemma, min(id) AS lemma_id
    FROM (SELECT lemma, lemma_id AS id FROM known UNION ALL SELECT lemma, id FROM fresh)
    GROUP BY lemma
)
SELECT id, form, lemma, pos, lemma_id, correction_id, original_lemma
FROM fresh
JOIN lemmas USING (lemma)
ORDER BY id;
