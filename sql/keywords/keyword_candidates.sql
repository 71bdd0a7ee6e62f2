-- One row for each lemma that may be a keyword of a document in `selected`: frequent enough, without the `ignored` words.
SELECT f.document_id, w.lemma, d.sentences AS length, list(w.id) AS word_ids,
    CAST(sum(f.frequency) AS BIGINT) AS total
FROM _store.frequencies AS f
JOIN _store.words AS w ON w.id = f.word_id
JOIN selected AS d USING (document_id)
ANTI JOIN ignored AS i ON i.language = d.language AND i.word_id = f.word_id
GROUP BY ALL
HAVING sum(f.frequency) >= min(d.floor)
ORDER BY total DESC, f.document_id, w.lemma;
