# Dropping an audit while a coder records a verdict loses no verdict and leaves none behind.

setup
{
    CREATE ROLE regress_audit_drop;
    CALL metacan.setup('regress_audit_drop');
    INSERT INTO metacan_store.audits (audit, head, model_version, assessable, seed, drawn_by, drawn_at)
    VALUES ('a', 'sts', 'v', true, 1, 'someone', now());
    INSERT INTO metacan_store.audit_works (audit_id, work_id, stratum, queue_position)
    SELECT audit_id, 'W1', 'neither', 1 FROM metacan_store.audits;
}

teardown
{
    DROP OWNED BY regress_audit_drop;
    DROP ROLE regress_audit_drop;
}

session coder
step begin_coding { BEGIN; }
step record { SELECT metacan.record_verdict('a', 'W1', 'yes'); }
step end_coding { COMMIT; }

session lead
step begin_drop { BEGIN; }
step drop { SELECT metacan.drop_audit('a'); }
step end_drop { COMMIT; }
step record_too { SELECT metacan.record_verdict('a', 'W1', 'no'); }
step count { SELECT count(*) FROM metacan_store.audit_entries; }

# Coders do not wait for each other.  A drop waits, sees the verdict and refuses.
permutation begin_coding record record_too end_coding count
permutation begin_coding record drop end_coding count

# The coder waits, and is told that the audit is gone.
permutation begin_drop drop record end_drop count
