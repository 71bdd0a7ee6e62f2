-- One row for each lemma of `tested`, ranked within its document: the significant ones first, each by how strongly
-- and how often it clusters. Among the rest, burstiness is mostly chance, so frequency counts for more.
-- A phrase says more than a word, and is rarer than its words, so it weighs √2.
SELECT *, row_number() OVER (
    PARTITION BY document_id
    ORDER BY
        coalesce(q_value < $level, false) DESC,
        if(q_value < $level, burstiness, 3 + coalesce(burstiness, 0)) * ln(sentences) * if(is_phrase, sqrt(2), 1) DESC,
        lemma
) AS rank
FROM tested
ORDER BY document_id, rank;
