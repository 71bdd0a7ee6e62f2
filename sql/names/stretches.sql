-- One row a run of a document's sentences that begin in the same stretch of $words words.
WITH sentences AS (
    SELECT sentence, (min(position) - 1) // $words AS stretch
    FROM _store.occurrences
    WHERE document_id = $document
    GROUP BY sentence
)
SELECT min(sentence), max(sentence) FROM sentences GROUP BY stretch ORDER BY stretch;
