-- Deletes the `chosen` corrections.
DELETE FROM _store.corrections WHERE id IN (SELECT id FROM chosen);
