-- One row for each of the $most lemmas of `found` that are most specific to a segment.
FROM found
WHERE specificity >= 2
QUALIFY row_number() OVER (PARTITION BY segment ORDER BY specificity DESC, lemma) <= $most
ORDER BY segment, specificity DESC, lemma;
