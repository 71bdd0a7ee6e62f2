-- One row a rise, with the ten of its new lemmas in `wanted` that are used most before it ends.
SELECT rise, array_to_string(min_by(lemma, (-uses, first_position), 10), ', ') AS new_lemmas
FROM (
    SELECT w.rise, w.lemma, w.first_position, count(*) AS uses
    FROM _store.occurrences AS o
    JOIN joined AS j USING (document_id)
    JOIN wanted AS w USING (word_id)
    WHERE j.before + o.position <= w.last_position
    GROUP BY ALL
)
GROUP BY rise;
