-- Records a run.
INSERT INTO _store.runs
VALUES ($id, $analysis, $subject, $options, $version, make_timestamp(epoch_us(now())), NULL);
