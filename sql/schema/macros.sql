-- The association measures. They are installed twice: in `main` for users, and in `_store` for
-- corpusdb, so that a user's own macro of the same name stays and changes no result. Each gives NULL
-- for a NULL, and adds its arguments as DOUBLE so that no sum overflows.

CREATE OR REPLACE MACRO {schema}.log_dice(together, a, b) AS
    14 + log2(if(together > least(a, b), least(a, b), together) / (a::DOUBLE + b) * 2);
COMMENT ON MACRO {schema}.log_dice IS 'Rychlý''s logDice, at most 14, of two words that occur a and b times.';

CREATE OR REPLACE MACRO {schema}.mutual_information(together, a, b, size) AS
    log2(CAST(together AS DOUBLE) * size / (CAST(a AS DOUBLE) * b));
COMMENT ON MACRO {schema}.mutual_information IS 'log2 of observed over expected, among size words.';

CREATE OR REPLACE MACRO {schema}.log_ratio(a, b, size_a, size_b) AS log2(
    if(a = 0, least(b / size_b * size_a, 1) / 2, a) / size_a / (if(b = 0, least(a / size_a * size_b, 1) / 2, b) / size_b)
);
COMMENT ON MACRO {schema}.log_ratio IS 'Hardie''s effect size for a in size_a words against b in size_b. A 0 counts as at most a half.';

CREATE OR REPLACE MACRO {schema}.log_likelihood(a, b, size_a, size_b) AS
CASE WHEN a::DOUBLE + b + size_a + size_b IS NOT NULL THEN greatest(0, 2 * (
    if(a > 0, a * ln(a / size_a / ((a::DOUBLE + b) / (size_a::DOUBLE + size_b))), 0)
    + if(b > 0, b * ln(b / size_b / ((a::DOUBLE + b) / (size_a::DOUBLE + size_b))), 0)
    + if(a < size_a, (size_a - a) * ln((1 - a / size_a) / (1 - (a::DOUBLE + b) / (size_a::DOUBLE + size_b))), 0)
    + if(b < size_b, (size_b - b) * ln((1 - b / size_b) / (1 - (a::DOUBLE + b) / (size_a::DOUBLE + size_b))), 0)
)) END;
COMMENT ON MACRO {schema}.log_likelihood IS 'Dunning''s G2 for a in size_a words against b in size_b.';
