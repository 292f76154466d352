-- Fails above READ COMMITTED if a table has a committed row that the transaction cannot see.
CREATE OR REPLACE FUNCTION metacan_internal.check_snapshot(regclass) RETURNS void
    AS 'MODULE_PATHNAME', 'metacan_check_snapshot' LANGUAGE C STRICT;

-- Locks all these relations against everyone, in a way that cannot deadlock with their readers.
CREATE OR REPLACE FUNCTION metacan_internal.lock_relations(oid[]) RETURNS void
    AS 'MODULE_PATHNAME', 'metacan_lock_relations' LANGUAGE C STRICT;

-- Runs a script with the caller's rights.  An error gives its name, and quotes only one statement.
CREATE OR REPLACE FUNCTION metacan_internal.run_script(name text, script text) RETURNS void
    AS 'MODULE_PATHNAME', 'metacan_run_script' LANGUAGE C STRICT;
