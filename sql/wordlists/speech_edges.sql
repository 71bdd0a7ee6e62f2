-- One row for each position where a speech begins, or that follows its last word.
SELECT document_id, unnest([first_position, last_position + 1]) AS position FROM _store.spans WHERE kind = 'speech';
