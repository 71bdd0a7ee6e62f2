-- One row for each lemma of `tested`, ranked within its document: Type-I words, other significant ones, the rest.
SELECT *, row_number() OVER (
    PARTITION BY document_id
    ORDER BY if(word_type = 'I', delta_bic, NULL) DESC, q_value < $level DESC, burstiness DESC, lemma
) AS rank
FROM tested
ORDER BY document_id, rank;
