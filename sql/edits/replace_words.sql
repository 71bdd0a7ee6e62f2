-- Gives the occurrences in `changes` their new word ids.
UPDATE _store.occurrences AS o
SET word_id = c.new_id
FROM changes AS c
WHERE o.document_id = c.document_id AND o.position = c.position AND o.word_id = c.word_id;
