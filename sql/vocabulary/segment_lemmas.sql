-- One row for each of the $most lemmas of `found` that are most specific to a segment, content words first.
SELECT * EXCLUDE (is_content)
FROM found
WHERE specificity >= 2
QUALIFY row_number() OVER (PARTITION BY segment ORDER BY is_content DESC, specificity DESC, lemma) <= $most
ORDER BY segment, is_content DESC, specificity DESC, lemma;
