-- One row a remembered file. A copy has no documents of its own, and the id 0.
SELECT path, digest, settings, id FROM _store.files
UNION ALL
SELECT path, digest, settings, 0 FROM _store.copies;
