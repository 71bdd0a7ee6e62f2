-- One row a lemma of the given documents that is spelled like the word.
SELECT DISTINCT lemma
FROM _store.words
WHERE id IN (SELECT word_id FROM _store.frequencies WHERE document_id IN (SELECT unnest($documents)))
ORDER BY jaro_winkler_similarity(lemma, $word) DESC, lemma
LIMIT 30;
