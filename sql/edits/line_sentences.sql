-- One row a line of `lines` whose position exists: its sentence's text, and where in that text each
-- word starts, from the word at that position on.
WITH placed AS (
    SELECT index, document_id, sentence, position
    FROM lines JOIN _store.occurrences USING (document_id, position)
),
tails AS (
    SELECT p.index, p.document_id, p.sentence, list_sort(list(o.start)) AS starts
    FROM placed AS p
    JOIN _store.occurrences AS o
        ON o.document_id = p.document_id AND o.sentence = p.sentence AND o.position >= p.position
    GROUP BY ALL
)
SELECT index, text, starts FROM tails JOIN _store.sentences USING (document_id, sentence);
