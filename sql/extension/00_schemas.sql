-- SQL_ASCII passes UTF-8 through untouched; any other encoding would garble or refuse real titles.
-- The control file names no encoding, so that this check comes before any failure to convert the script.
DO $$
BEGIN
    IF getdatabaseencoding() NOT IN ('UTF8', 'SQL_ASCII') THEN
        RAISE EXCEPTION 'metacan needs a UTF8 database, and this one is %', getdatabaseencoding()
            USING ERRCODE = 'feature_not_supported',
                  DETAIL = 'Titles and names in the data use all of Unicode.',
                  HINT = 'Run CREATE DATABASE with ENCODING ''UTF8'' TEMPLATE template0.';
    END IF;
END
$$;

CREATE SCHEMA metacan_internal;
COMMENT ON SCHEMA metacan_internal IS 'support for schema metacan; not a public interface';

GRANT USAGE ON SCHEMA metacan, metacan_internal TO PUBLIC;
