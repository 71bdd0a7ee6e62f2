-- One row for each stored passage, with its text.
SELECT p.* EXCLUDE (each_sentence), string_agg(s.text, ' ' ORDER BY s.sentence) AS text
FROM (SELECT *, unnest(range(sentence, last_sentence + 1)) AS each_sentence FROM stored) AS p
JOIN _store.documents AS d ON d.name = p.document
JOIN _store.sentences AS s ON s.document_id = d.id AND s.sentence = p.each_sentence
GROUP BY ALL;
