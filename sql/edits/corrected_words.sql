-- One row a word and a correction of `pairs`: what the word becomes. Without a correction, what it was.
SELECT
    p.word_id,
    w.form,
    coalesce(c.lemma, w.original_lemma, w.lemma) AS lemma,
    w.pos,
    p.correction_id,
    if(c.id IS NULL, NULL, coalesce(w.original_lemma, w.lemma)) AS original_lemma
FROM pairs AS p
JOIN _store.words AS w ON w.id = p.word_id
LEFT JOIN _store.corrections AS c ON c.id = p.correction_id
ORDER BY p.word_id, p.correction_id;
