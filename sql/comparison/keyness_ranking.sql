-- One row for each lemma in a part, in order of evidence: q under $level, then p under $level, then the rest by p.
-- A rare word reaches a small p as easily as a common one, so G2 ranks within the first two tiers.
SELECT part, term, frequency, reference_frequency, log_ratio, log_likelihood, specificity, p_value, q_value, documents
FROM tested
ORDER BY
    "group",
    is_over DESC,
    CASE WHEN q_value < $level THEN -1 WHEN p_value >= $level THEN round(p_value, 9) ELSE 0 END,
    round(log_likelihood, 7) DESC,
    word;
