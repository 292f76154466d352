-- Fails above READ COMMITTED if a table has a committed row that the transaction cannot see.
CREATE OR REPLACE FUNCTION metacan_internal.check_snapshot(regclass) RETURNS void
    AS 'MODULE_PATHNAME', 'metacan_check_snapshot' LANGUAGE C STRICT;

-- Runs a script with the caller's rights.  An error gives its name, and quotes only one statement.
CREATE OR REPLACE FUNCTION metacan_internal.run_script(name text, script text) RETURNS void
    AS 'MODULE_PATHNAME', 'metacan_run_script' LANGUAGE C STRICT;
