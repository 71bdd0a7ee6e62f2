-- One row a run of whole paragraphs of a document, with about $characters characters in all.
WITH paragraphs AS (
    SELECT paragraph, min(sentence) AS first, max(sentence) AS last, sum(strlen(text)) AS size
    FROM _store.sentences
    WHERE document_id = $document
    GROUP BY paragraph
),
counted AS (
    SELECT first, last, sum(size) OVER (ORDER BY paragraph) // $characters AS piece FROM paragraphs
)
SELECT min(first), max(last) FROM counted GROUP BY piece ORDER BY piece;
