-- Gives documents new stamps, so that the search index is made again for them.
UPDATE _store.documents SET stamp = hash(uuid()) WHERE id IN (SELECT unnest($documents));
