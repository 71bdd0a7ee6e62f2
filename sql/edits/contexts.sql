-- One row a passage of `places`, in its order: its words, and $context words on each side.
WITH wanted AS (
    SELECT *, unnest(range(first_position - $context, last_position + $context + 1))::INTEGER AS position
    FROM (SELECT index, document_id, first_position, last_position FROM places)
),
passages AS (
    SELECT
        index,
        count(*) FILTER (position < first_position) AS preceding,
        count(*) FILTER (position <= last_position) AS through,
        list_transform(list_sort(list({'position': position, 'form': form})), lambda w: replace(w.form, ' ', chr(160))) AS forms
    FROM wanted
    JOIN _store.occurrences USING (document_id, position)
    JOIN _store.words ON id = word_id
    GROUP BY index
)
SELECT
    array_to_string(forms[:preceding], ' ') AS before,
    array_to_string(forms[preceding + 1:through], ' ') AS text,
    array_to_string(forms[through + 1:], ' ') AS after
FROM passages
ORDER BY index;
