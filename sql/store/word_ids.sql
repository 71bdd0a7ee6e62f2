-- One row a word of `staged`, in its order: the stored id.
SELECT w.id
FROM staged AS s
JOIN _store.words AS w ON w.form = s.form AND w.lemma = s.lemma AND w.pos IS NOT DISTINCT FROM s.pos
ORDER BY s.word;
