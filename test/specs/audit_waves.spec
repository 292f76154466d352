# Leads who extend, assign or drop one audit take turns, and never hold up its coders.

setup
{
    CREATE ROLE regress_audit_waves;
    CALL metacan.setup('regress_audit_waves');
    INSERT INTO metacan_store.audits (audit, head, model_version, assessable, seed, drawn_by, drawn_at, aim)
    VALUES ('a', 'sts', 'v', true, 1, 'someone', now(), 'precision');
    INSERT INTO metacan_store.audit_strata SELECT audit_id, 'neither', 1, 100, 1 FROM metacan_store.audits;
    INSERT INTO metacan_store.audit_works (audit_id, work_id, stratum, queue_position)
    SELECT audit_id, 'W1', 'neither', 1 FROM metacan_store.audits;
    INSERT INTO metacan_store.audit_reserve (audit_id, stratum, draw_position, work_id)
    SELECT audit_id, 'neither', i, 'W' || i FROM metacan_store.audits, generate_series(2, 100) AS i;
}

teardown
{
    DROP OWNED BY regress_audit_waves;
    DROP ROLE regress_audit_waves;
}

session first
step begin_extend { BEGIN; SELECT sampled FROM metacan.extend_audit('a', 9); }
step begin_drop { BEGIN; SELECT metacan.drop_audit('a'); }
step commit { COMMIT; }

session second
step snapshot { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM metacan.audit_verdicts; }
step extend { SELECT sampled FROM metacan.extend_audit('a', 10); }
step assign { SELECT * FROM metacan.assign_audit('a', ARRAY['ada', 'bo'], 0); }
step drop { SELECT metacan.drop_audit('a'); }
step record { SELECT metacan.record_verdict('a', 'W1', 'yes'); }
step end { COMMIT; }
step waves { SELECT wave, count(*), max(queue_position) FROM metacan_store.audit_works GROUP BY 1 ORDER BY 1; }

# The second waits, and then works with the first one's wave.
permutation begin_extend record extend commit waves
permutation begin_extend assign commit
permutation begin_extend drop commit waves
permutation begin_drop extend commit waves

# A snapshot that missed a wave may record a verdict, and nothing else.
permutation snapshot begin_extend commit record extend end waves
permutation snapshot begin_extend commit assign end
permutation snapshot begin_extend commit drop end waves
