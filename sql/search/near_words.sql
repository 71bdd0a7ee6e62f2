-- One row for each word of the given documents that is spelled like $word, the likeliest first.
-- Accents and joined letters make no difference.
WITH words AS (
    SELECT lower(w.form) AS word, sum(f.frequency) AS frequency
    FROM (
        SELECT word_id, sum(frequency) AS frequency FROM _store.frequencies
        WHERE document_id IN (SELECT unnest($documents))
        GROUP BY word_id
    ) AS f
    JOIN _store.words AS w ON w.id = f.word_id
    WHERE abs(length(w.form) - length($word)) <= 2 AND lower(w.form) != $word
    GROUP BY ALL
),
bare AS (
    SELECT word, frequency, replace(replace(replace(strip_accents(word), 'œ', 'oe'), 'æ', 'ae'), 'ß', 'ss') AS letters
    FROM (FROM words UNION ALL SELECT $word, NULL)
),
scored AS (
    SELECT word, frequency, damerau_levenshtein(letters, (SELECT letters FROM bare WHERE frequency IS NULL)) AS edits
    FROM bare
    WHERE frequency IS NOT NULL
)
SELECT word FROM scored
WHERE edits <= least(2, length($word) // 3)
QUALIFY edits = min(edits) OVER ()
ORDER BY frequency DESC, word
LIMIT 3;
