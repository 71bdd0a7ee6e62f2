-- Ends corrections in the documents of `places`.
DELETE FROM _store.corrected_documents AS d
USING places AS p
WHERE d.correction_id = p.correction_id AND d.document_id = p.document_id;
