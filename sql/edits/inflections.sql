-- One row an uncorrected form in the given documents whose lemma is a form that `added` gives another.
SELECT lower(w.form) AS form, w.lemma
FROM _store.words AS w
JOIN _store.frequencies AS f ON f.word_id = w.id
WHERE w.correction_id IS NULL
    AND w.lemma IN (SELECT form FROM added WHERE form != lemma)
    AND f.document_id IN (SELECT unnest($documents))
GROUP BY ALL
ORDER BY sum(f.frequency) DESC, 1, 2;
