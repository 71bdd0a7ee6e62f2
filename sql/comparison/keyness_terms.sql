-- One row for each lemma of `bins`, with its sums over all documents. `word` numbers them alphabetically.
SELECT CAST(row_number() OVER (ORDER BY term) - 1 AS UINTEGER) AS word, *
FROM (
    SELECT term_id, sum(frequency)::BIGINT AS all_frequency, sum(documents)::BIGINT AS all_documents, sum(score)::BIGINT AS all_score
    FROM bins
    GROUP BY term_id
)
JOIN (SELECT DISTINCT lemma_id AS term_id, lemma AS term FROM _store.words) USING (term_id);
