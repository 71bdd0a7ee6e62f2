-- One row a word that stands in a relation to one of the `hits`, and in the same part of the `ranges`.
-- It reads the labels of Universal Dependencies, and of spaCy's English (ClearNLP) and German (TIGER)
-- models. Those that two schemes share mean the same. docs/grammar.md lists the rules.
WITH RECURSIVE words AS MATERIALIZED (
    -- A place is a document and a position in one number. A root has no head.
    SELECT
        (CAST(g.document_id AS BIGINT) << 32) + g.position AS place,
        place + nullif(g.distance, 0) AS head,
        g.relation AS label,
        split_part(g.relation, ':', 1) AS kind,
        coalesce(g.tag, w.pos, '') AS tag,
        w.pos,
        w.lemma
    FROM (FROM _store.dependencies SEMI JOIN hits USING (document_id, sentence)) AS g
    JOIN (FROM _store.occurrences SEMI JOIN hits USING (document_id, sentence)) AS o USING (document_id, position)
    JOIN _store.words AS w ON w.id = o.word_id
),
-- What a word's dependents say of it.
markers AS MATERIALIZED (
    SELECT
        head AS place,
        arg_max(lemma, place) FILTER (kind = 'case') AS preposition,
        min(place) FILTER (kind = 'cop') AS copula,
        min(place) FILTER (label IN ('acomp', 'attr', 'pd')) AS complement,
        min(place) FILTER (label = 'oc' AND regexp_matches(tag, '^V.(INF|PP)')) AS infinite,
        bool_or(kind = 'det') AS has_determiner
    FROM words
    WHERE kind IN ('case', 'cop', 'acomp', 'attr', 'pd', 'oc', 'det')
    GROUP BY head
),
-- TIGER gives the subject to the auxiliary. This follows it to the main verb.
subjects AS (
    SELECT place, head AS verb, false AS is_passive, 0 AS steps FROM words WHERE label IN ('nsubj', 'nsubj:caus', 'sb')
    UNION ALL
    SELECT s.place, v.place, a.lemma = 'werden' AND v.tag = 'VVPP', s.steps + 1
    FROM subjects AS s
    JOIN words AS a ON a.place = s.verb AND regexp_matches(a.tag, '^V[AM]')
    JOIN markers AS m ON m.place = a.place
    JOIN words AS v ON v.place = m.infinite
    WHERE s.steps < 4
),
clauses AS (
    SELECT
        s.place,
        CASE
            WHEN m.copula IS NOT NULL AND m.preposition IS NULL THEN s.verb
            WHEN v.pos = 'AUX' OR v.lemma IN ('be', 'sein') THEN m.complement
        END AS predicate,
        coalesce(m.copula, s.verb) AS verb,
        s.is_passive
    FROM (
        SELECT place, arg_max(verb, steps) AS verb, arg_max(is_passive, steps) AS is_passive FROM subjects GROUP BY place
    ) AS s
    JOIN words AS v ON v.place = s.verb
    LEFT JOIN markers AS m ON m.place = s.verb
),
arcs AS MATERIALIZED (
    SELECT
        w.*,
        m.preposition,
        m.copula,
        m.has_determiner,
        h.head AS grandparent,
        h.label AS head_label,
        h.lemma AS head_lemma,
        -- spaCy's schemes hang a noun on its preposition.
        w.label = 'pobj' OR (w.label = 'nk' AND h.tag LIKE 'APP%' AND regexp_matches(w.tag, '^(N|CARD|PPER|PRF|P.*S$)')) AS is_governed
    FROM words AS w
    LEFT JOIN words AS h ON h.place = w.head
    LEFT JOIN markers AS m ON m.place = w.place
),
conjuncts AS (
    SELECT place, if(head_label = 'cd', grandparent, head) AS first FROM arcs WHERE kind IN ('conj', 'cj')
),
links AS MATERIALIZED (
    SELECT
        if(is_governed, grandparent, head) AS governor,
        place AS dependent,
        CASE
            WHEN label = 'obl:agent' OR (is_governed AND head_label IN ('agent', 'sbp')) THEN 'subject'
            WHEN is_governed THEN 'with_preposition'
            WHEN kind = 'amod' OR (label = 'nk' AND tag = 'ADJA') THEN 'modifier'
            WHEN label IN ('compound', 'compound:nn') THEN 'noun_modifier'
            WHEN kind IN ('advmod', 'neg', 'ng') OR (label = 'mo' AND tag IN ('ADV', 'ADJD')) THEN 'adverb'
            WHEN kind IN ('obj', 'dobj', 'oa', 'oa2', 'og') OR label IN ('nsubj:pass', 'nsubjpass') THEN 'object'
            WHEN label IN ('nmod:poss', 'det:poss', 'poss', 'ag') OR (label = 'nk' AND tag = 'PPOSAT') THEN 'possessor'
            -- French treebanks give possessives no label of their own, nor German ones genitives.
            WHEN label = 'det' AND lemma IN ('mon', 'ton', 'son', 'notre', 'votre', 'leur') THEN 'possessor'
            WHEN kind IN ('nmod', 'obl') AND preposition IS NOT NULL THEN 'with_preposition'
            WHEN label = 'nmod' AND has_determiner THEN 'possessor'
            WHEN kind IN ('iobj', 'da') OR label = 'obl:arg' OR (label = 'dative' AND pos IS DISTINCT FROM 'ADP') THEN 'indirect_object'
            WHEN label IN ('compound:prt', 'prt', 'svp') THEN 'particle'
        END AS relation,
        if(is_governed, head_lemma, preposition) AS preposition
    FROM arcs
    UNION ALL
    SELECT copula, place, 'with_preposition', preposition FROM arcs WHERE copula IS NOT NULL AND preposition IS NOT NULL
    UNION ALL
    SELECT verb, place, if(is_passive, 'object', 'subject'), NULL FROM clauses WHERE predicate IS NULL
    UNION ALL
    SELECT place, predicate, 'predicate', NULL FROM clauses WHERE predicate IS NOT NULL
    UNION ALL
    -- Some schemes chain a list, and others hang all on its first member. Neighbours are the same in both.
    SELECT coalesce(lag(place) OVER (PARTITION BY first ORDER BY place), first), place, 'and_or', NULL FROM conjuncts
),
sides AS (
    SELECT governor AS own, dependent AS other, relation, preposition FROM links WHERE relation IS NOT NULL
    UNION ALL
    SELECT dependent, governor, r.converse, preposition FROM links JOIN relations AS r USING (relation)
),
matched AS (
    SELECT *, (CAST(document_id AS BIGINT) << 32) + first_position AS first, first + last_position - first_position AS last FROM hits
),
-- A phrase is sketched by its head: the word that depends on nothing inside it.
nodes AS (
    SELECT m.hit, m.part, m.first, m.last, w.place
    FROM (SELECT *, unnest(range(first, last + 1)) AS place FROM matched) AS m
    JOIN words AS w USING (place)
    WHERE w.head IS NULL OR w.head NOT BETWEEN m.first AND m.last
),
pairs AS (
    SELECT n.hit, n.part, s.relation, s.preposition, s.other, w.lemma
    FROM nodes AS n
    JOIN sides AS s ON s.own = n.place
    JOIN words AS w ON w.place = s.other
    WHERE s.other NOT BETWEEN n.first AND n.last
)
SELECT
    p.hit,
    p.part,
    p.relation,
    CASE p.relation
        WHEN 'with_preposition' THEN p.preposition || ' ' || p.lemma
        WHEN 'after_preposition' THEN p.lemma || ' ' || p.preposition
        ELSE p.lemma
    END AS term,
    p.lemma
FROM pairs AS p
ASOF JOIN (
    SELECT part, (CAST(document_id AS BIGINT) << 32) + first_position AS first, first + last_position - first_position AS last FROM ranges
) AS r ON p.other >= r.first
WHERE p.other <= r.last AND p.part = r.part;
