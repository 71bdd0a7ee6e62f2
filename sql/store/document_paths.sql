-- One row a document, with what its name is made from.
SELECT d.id, d.name, f.path, f.label, d.part
FROM _store.documents AS d
JOIN _store.files AS f ON f.id = d.file_id;
