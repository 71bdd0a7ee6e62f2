-- One row for each notice that one of $runs gave, as JSON.
SELECT unnest(notices) FROM _store.runs WHERE id IN (SELECT unnest($runs)) ORDER BY id;
