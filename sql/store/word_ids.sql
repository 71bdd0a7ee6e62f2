-- One row a word of `staged`, in its order: the stored id.
SELECT w.id
FROM staged AS s
JOIN _store.words AS w
    ON w.form = s.form AND w.lemma = s.lemma AND w.pos IS NOT DISTINCT FROM s.pos
    AND w.correction_id IS NOT DISTINCT FROM s.correction_id
    AND w.original_lemma IS NOT DISTINCT FROM s.original_lemma
ORDER BY s.word;
