-- The foreign tables of the facts gain columns, and the summaries become tables, so both are made again.
SELECT metacan_internal.retire('facts_by_work', 'facts_by_category', 'facts_by_institution', 'facts_by_funder',
                               'materialize', 'count_categories', 'is_populated', 'freshness', 'note_change');

-- A chunk that fits in a page stays in its row, which spares a scan the search of a second index.  The number is
-- the most that a row can take of a page.
DO $$
BEGIN
    EXECUTE format('ALTER TABLE metacan_store.fact_chunks SET (toast_tuple_target = %s)',
                   current_setting('block_size')::integer - 32);
END
$$;

-- A standby would cancel the scans in progress to replay a truncation.  The next build uses the space again.
ALTER TABLE metacan_store.fact_chunks SET (vacuum_truncate = off, toast.vacuum_truncate = off);

-- The works that were written since the last refresh, each as often as it was.  A transaction that wrote too
-- many to list has a row in metacan_store.changes instead.  An index would only slow the writers down.
CREATE TABLE metacan_store.changed_works (
    work_id text COLLATE "C" NOT NULL,
    release_id smallint -- of the prediction that was written; NULL if it was the work itself
);
ALTER TABLE metacan_store.changed_works REPLICA IDENTITY FULL;

-- When the last refresh began, in microseconds since 1970.  Only a sequence keeps what a transaction wrote
-- before it was rolled back, or the server crashed.
CREATE SEQUENCE metacan_store.refresh_began MINVALUE 0;

-- The refreshes that have failed since the last one that succeeded.
CREATE TABLE metacan_store.refresh_failures (failed_at timestamptz PRIMARY KEY, error text NOT NULL);

-- Only the triggers write this now.
DO $$
DECLARE
    holder regrole;
BEGIN
    FOR holder IN SELECT grantee FROM pg_class, aclexplode(relacl)
                  WHERE oid = 'metacan_store.changes'::regclass AND privilege_type = 'INSERT'
                    AND grantor = relowner AND grantee NOT IN (0, relowner) LOOP
        EXECUTE format('REVOKE INSERT ON metacan_store.changes FROM %s CASCADE', holder);
    END LOOP;
END
$$;
