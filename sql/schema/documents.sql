-- One row a document. The view is defined again whenever documents change, with a typed column for
-- each of the user's fields.
CREATE OR REPLACE VIEW documents AS
SELECT
    name,
    field_values[list_position(field_names, 'title')] AS title,
    field_values[list_position(field_names, 'author')] AS author,
    CAST(field_values[list_position(field_names, 'year')] AS INTEGER) AS year,
    language,
    path AS source,
    words,
    sentences/* fields */
FROM _store.documents AS d
JOIN _store.files AS f ON f.id = d.file_id;

COMMENT ON VIEW documents IS 'One row a document.';
COMMENT ON COLUMN documents.name IS 'The file''s stem, with as much of its folder as makes it unique.';
COMMENT ON COLUMN documents.title IS 'From the metadata table, else from the file.';
COMMENT ON COLUMN documents.author IS 'From the metadata table, else from the file.';
COMMENT ON COLUMN documents.year IS 'Negative before the common era.';
COMMENT ON COLUMN documents.language IS 'An ISO 639 code.';
COMMENT ON COLUMN documents.source IS 'The path of the file that was read.';
COMMENT ON COLUMN documents.words IS 'How many words it has.';
COMMENT ON COLUMN documents.sentences IS 'How many sentences it has.';
