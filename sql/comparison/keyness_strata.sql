-- One row for each lemma in a stratum of a group: `expected` is the sum of scores that the group would have if units were
-- reassigned only within their strata. If the units are speakers, `holders` counts its documents that have the lemma.
-- Scores are as in keyness_counts.
WITH counts AS NOT MATERIALIZED (
    SELECT g.*, w.lemma_id AS term_id, f.frequency
    FROM _store.frequencies AS f
    JOIN _store.words AS w ON w.id = f.word_id
    JOIN grouped AS g USING (document_id)
    ANTI JOIN ignored AS i ON i.language = g.language AND i.word_id = f.word_id
),
totals AS (
    SELECT stratum, term_id, sum(score) AS score
    FROM (SELECT unit, stratum, term_id, CAST(1e9 * sqrt(sum(frequency) / words) AS BIGINT) AS score FROM counts GROUP BY unit, stratum, term_id, words)
    GROUP BY ALL
),
shares AS (
    SELECT stratum, "group", count(DISTINCT unit) / sum(count(DISTINCT unit)) OVER (PARTITION BY stratum) AS share
    FROM grouped
    GROUP BY stratum, "group"
),
expectations AS (
    SELECT "group", term_id, sum(CAST(share * score AS BIGINT))::BIGINT AS expected
    FROM totals JOIN (FROM shares SEMI JOIN tested USING ("group")) USING (stratum)
    GROUP BY ALL
)
FROM expectations
FULL JOIN (SELECT "group", term_id, count(DISTINCT source) AS holders FROM counts WHERE $of_speakers GROUP BY ALL)
    USING ("group", term_id);
