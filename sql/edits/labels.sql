-- One row a label in use.
SELECT DISTINCT label FROM _store.anchors WHERE label IS NOT NULL ORDER BY label;
