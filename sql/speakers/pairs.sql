-- One row for each two of a document's $most main speakers who meet. They meet in each scene where both speak or, if all
-- is spoken in fewer than three sections, each time that one answers the other.
WITH named AS (
    -- A speech of several speakers stands for each of them. If none speaks alone, that is one name.
    SELECT rank, document, section, words,
        unnest(if(list_has_any(members, speakers), members, [turns.speaker])) AS speaker,
        dense_rank() OVER (PARTITION BY document ORDER BY speech) AS turn,
        count(DISTINCT section) OVER (PARTITION BY document) >= 3 AS has_scenes
    FROM (SELECT *, string_split(speaker, ' & ') AS members FROM turns) AS turns
    JOIN (SELECT document, list(DISTINCT speaker) AS speakers FROM turns GROUP BY document) USING (document)
    WHERE turns.speaker IS NOT NULL
),
main AS (
    SELECT document, speaker FROM named
    GROUP BY document, speaker
    QUALIFY row_number() OVER (PARTITION BY document ORDER BY sum(words) DESC, speaker) <= $most
),
present AS (
    SELECT DISTINCT rank, document, speaker, has_scenes,
        unnest(if(has_scenes, [section], [turn::VARCHAR, (turn + 1)::VARCHAR])) AS occasion
    FROM named SEMI JOIN main USING (document, speaker)
)
SELECT document, a.speaker AS speaker_a, b.speaker AS speaker_b, count(*) AS meetings,
    if(a.has_scenes, 'scenes', 'turns') AS unit
FROM present AS a
JOIN present AS b USING (document, occasion)
WHERE a.speaker < b.speaker
GROUP BY a.rank, document, a.speaker, b.speaker, a.has_scenes
ORDER BY a.rank, meetings DESC, speaker_a, speaker_b;
