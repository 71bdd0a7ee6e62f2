-- One row for each phrase in `places`, in their order, with its words.
SELECT
    list(w.id ORDER BY o.position) AS word_id,
    list(w.form ORDER BY o.position) AS form,
    list(w.lemma ORDER BY o.position) AS lemma
FROM places AS p
JOIN _store.occurrences AS o USING (document_id, position)
JOIN _store.words AS w ON w.id = o.word_id
GROUP BY p.index
ORDER BY p.index;
