-- One row a sentence of a passage in `wanted`, in their order, with the passage's row there.
SELECT w.index, s.sentence, s.text
FROM wanted AS w
JOIN _store.sentences AS s USING (document_id, sentence)
ORDER BY w.index, s.sentence;
