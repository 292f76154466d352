-- The vocabulary, which is written once, in C.

CREATE OR REPLACE FUNCTION metacan_internal.vocabulary()
    RETURNS TABLE (head text, label text, ordinal integer, is_subject boolean, name_en text,
                   name_fr text, head_number integer, is_yes_no boolean, labelset metacan.labelset)
    AS 'MODULE_PATHNAME', 'metacan_vocabulary'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 38;

CREATE OR REPLACE VIEW metacan.labels AS
SELECT head, label, ordinal, is_subject, name_en, name_fr FROM metacan_internal.vocabulary();

COMMENT ON VIEW metacan.labels IS 'the 38 labels of the 14 heads';
COMMENT ON COLUMN metacan.labels.head IS 'the question that the teachers answer';
COMMENT ON COLUMN metacan.labels.label IS
    'one answer; a yes/no head has one label, of the same name';
COMMENT ON COLUMN metacan.labels.ordinal IS
    'position in the blob''s score array, from 1; the about_ca heads follow the categories';
COMMENT ON COLUMN metacan.labels.is_subject IS
    'true for a category, but false for insufficient_payload; NULL for other heads';
COMMENT ON COLUMN metacan.labels.name_en IS 'English name';
COMMENT ON COLUMN metacan.labels.name_fr IS 'French name';

GRANT SELECT ON metacan.labels TO PUBLIC;
