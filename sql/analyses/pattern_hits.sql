-- One row a match of a pattern: an anchor word whose other steps all find their words in its sentence.
WITH places AS (
    SELECT
        o.document_id,
        o.sentence,
        o.position - a.step AS position,
        a.pattern,
        a.length,
        a.needed,
        o.start,
        o.start + a.size AS stop
    FROM _store.occurrences AS o
    JOIN anchors AS a USING (word_id)
    WHERE o.document_id IN (SELECT unnest($documents))
),
others AS (
    SELECT o.document_id, o.sentence, o.position - s.step AS position, s.pattern, o.start, o.start + s.size AS stop
    FROM _store.occurrences AS o
    JOIN (FROM steps JOIN members USING (test)) AS s USING (word_id)
    WHERE o.document_id IN (SELECT unnest($documents))
)
SELECT
    p.document_id,
    p.sentence,
    p.position,
    p.length,
    least(p.start, min(o.start)) AS start,
    greatest(p.stop, max(o.stop)) AS stop
FROM others AS o
JOIN places AS p USING (document_id, sentence, position, pattern)
GROUP BY p.document_id, p.sentence, p.position, p.pattern, p.length, p.needed, p.start, p.stop
HAVING count(*) = p.needed - 1
UNION ALL
SELECT document_id, sentence, position, length, start, stop FROM places WHERE needed = 1;
