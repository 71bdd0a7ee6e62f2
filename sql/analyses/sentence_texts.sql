-- One row a sentence in `wanted` that exists.
SELECT w.index, s.text FROM _store.sentences AS s JOIN wanted AS w USING (document_id, sentence);
