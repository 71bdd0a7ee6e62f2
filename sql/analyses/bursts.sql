-- One row a stored burst of the given lemmas in the given documents, along the text.
SELECT DISTINCT document_id, lemma, level, first_sentence, last_sentence
FROM _store.bursts
WHERE document_id IN (SELECT unnest($documents)) AND lemma IN (SELECT unnest($lemmas))
ORDER BY document_id, lemma, first_sentence, level;
