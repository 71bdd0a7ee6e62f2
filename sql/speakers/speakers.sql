-- One row for each speaker of a document in `turns`, the most talkative first.
SELECT
    document,
    speaker,
    speaker_sex,
    count(DISTINCT speech) AS speeches,
    CAST(sum(turns.words) AS BIGINT) AS words,
    sum(turns.words) / sum(sum(turns.words)) OVER (PARTITION BY document) AS share,
    count(DISTINCT section) AS scenes
FROM turns
GROUP BY rank, document, speaker, speaker_sex
ORDER BY rank, words DESC, speaker, speaker_sex;
