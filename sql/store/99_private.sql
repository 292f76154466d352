-- Anyone may execute a new routine.  The store's are only for those that grant_access() names.
DO $$
DECLARE
    routine regprocedure;
BEGIN
    FOR routine IN
        SELECT oid FROM pg_proc AS p
        WHERE pronamespace IN ('metacan'::regnamespace, 'metacan_store'::regnamespace)
          AND pg_get_userbyid(proowner) = current_user
          AND NOT EXISTS (SELECT FROM pg_depend
                          WHERE classid = p.tableoid AND objid = p.oid AND deptype = 'e')
    LOOP
        EXECUTE format('REVOKE ALL ON ROUTINE %s FROM PUBLIC', routine);
    END LOOP;
END
$$;
