-- One row a lemma that may be a keyword of a document: frequent enough, no stop word, no number.
SELECT f.document_id, w.lemma, d.sentences AS length, list(w.id) AS word_ids,
    CAST(sum(f.frequency) AS BIGINT) AS total
FROM _store.frequencies AS f
JOIN _store.words AS w ON w.id = f.word_id
JOIN _store.documents AS d ON d.id = f.document_id
ANTI JOIN stopwords AS s ON s.language = d.language AND s.lemma = w.lemma
WHERE f.document_id IN (SELECT unnest($documents))
GROUP BY ALL
HAVING sum(f.frequency) >= $floor
    AND NOT regexp_matches(w.lemma, '\pN')
    AND NOT bool_and(regexp_full_match(w.form, '[IVXLC]+|[ivx]+'))
ORDER BY total DESC, f.document_id, w.lemma;
