-- One row for each word in `ranges`.
SELECT o.* FROM occurrences AS o
ASOF JOIN ranges AS r ON r.document = o.document AND r.first_position <= o.position
WHERE o.position <= r.last_position
