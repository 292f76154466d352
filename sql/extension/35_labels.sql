-- The vocabulary, which is written once, in C.

CREATE FUNCTION metacan_internal.vocabulary()
    RETURNS TABLE (head text, label text, ordinal integer, is_subject boolean, name_en text,
                   name_fr text, head_number integer, is_yes_no boolean, labelset metacan.labelset)
    AS 'MODULE_PATHNAME', 'metacan_vocabulary'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 38;

CREATE VIEW metacan.labels AS
SELECT head, label, ordinal, is_subject, name_en, name_fr FROM metacan_internal.vocabulary();

CALL metacan_internal.describe('metacan.labels', 'the 38 labels of the 14 heads',
    'head', 'the question that the teachers answer',
    'label', 'one answer; a yes/no head has one label, of the same name',
    'ordinal', 'position in the blob''s score array, from 1; the about_ca heads follow the categories',
    'is_subject', 'true for a category, but false for insufficient_payload; NULL for other heads',
    'name_en', 'English name',
    'name_fr', 'French name');

GRANT SELECT ON metacan.labels TO PUBLIC;
