-- One row for each n-gram of `counted`, with its MI among $size words. By chance, all its words but the last
-- would stand together `expected_start` times.
SELECT *, _store.mutual_information(frequency, expected_start, last_word, $size) AS mi FROM counted;
