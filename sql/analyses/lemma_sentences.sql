-- One row one of the first $most sentences that hold a lemma in `wanted`, from a given sentence on.
SELECT k.document_id, k.lemma, o.sentence, list(o.position) AS positions
FROM _store.occurrences AS o
JOIN (FROM wanted JOIN _store.words USING (lemma)) AS k ON k.document_id = o.document_id AND k.id = o.word_id
WHERE o.sentence >= k.first_sentence
GROUP BY k.document_id, k.lemma, o.sentence
QUALIFY row_number() OVER (PARTITION BY k.document_id, k.lemma ORDER BY o.sentence) <= $most
ORDER BY k.document_id, k.lemma, o.sentence;
