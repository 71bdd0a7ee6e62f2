-- Records a run.
INSERT INTO _store.runs
VALUES ($id, $analysis, $subject, $options, $release, make_timestamp(epoch_us(now())), $version, $is_cross_document, $notices);
