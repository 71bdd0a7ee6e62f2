-- One row a lemma that a typed word may mean in the given documents, likeliest first.
SELECT w.lemma
FROM _store.words AS w
JOIN _store.frequencies AS f ON f.word_id = w.id
WHERE (w.lemma = $word OR replace(lower(w.form), '’', '''') = $word)
    AND f.document_id IN (SELECT unnest($documents))
GROUP BY w.lemma
ORDER BY w.lemma = $word DESC, sum(f.frequency) DESC, w.lemma;
