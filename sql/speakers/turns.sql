-- One row for each range of `pieces` that someone speaks. `speech` is where its speech begins, or 0 if the
-- document's own field names the speaker.
SELECT
    p.rank,
    p.name AS document,
    p.speaker,
    p.speaker_sex,
    p.section,
    if(p.first_position <= s.last_position, s.first_position, 0) AS speech,
    p.last_position - p.first_position + 1 AS words
FROM pieces AS p
ASOF LEFT JOIN (FROM _store.spans WHERE kind = 'speech' AND document_id IN (SELECT document_id FROM pieces)) AS s
    ON s.document_id = p.document_id AND s.first_position <= p.first_position
WHERE speech > 0 OR p.speaker IS NOT NULL;
