-- One row for each lag of a stored curve.
SELECT run, document, lemma, unnest(range(len(observed))) AS lag, unnest(observed) AS autocorrelation, unnest(fitted) AS fitted
FROM stored;
