-- One row a document, with its name and the path, label and part from which that is made.
SELECT d.id, d.name, f.path, f.label, d.part
FROM _store.documents AS d
JOIN _store.files AS f ON f.id = d.file_id;
