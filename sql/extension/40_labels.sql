-- The vocabulary, which is written once, in C.

CREATE OR REPLACE FUNCTION metacan_internal.vocabulary()
    RETURNS TABLE (head text, label text, ordinal integer, is_subject boolean, name_en text,
                   name_fr text, head_number integer, is_yes_no boolean, labelset metacan.labelset)
    AS 'MODULE_PATHNAME', 'metacan_vocabulary'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 38;

-- Its rows are in the same order.  They are not more columns of vocabulary(), on which stores' views depend.
CREATE OR REPLACE FUNCTION metacan_internal.definitions()
    RETURNS TABLE (definition_en text, definition_fr text, question_en text, question_fr text)
    AS 'MODULE_PATHNAME', 'metacan_definitions'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 38;

CREATE OR REPLACE VIEW metacan.labels AS
SELECT head, label, ordinal, is_subject, name_en, name_fr, definition_en, definition_fr, question_en, question_fr
FROM ROWS FROM (metacan_internal.vocabulary(), metacan_internal.definitions()) AS l;

COMMENT ON VIEW metacan.labels IS
    'a row for each of the 38 labels that the two models, or teachers, can give on the 14 questions, or heads';
COMMENT ON COLUMN metacan.labels.head IS 'the question that the teachers answer';
COMMENT ON COLUMN metacan.labels.label IS
    'one answer; a yes/no head has one label, of the same name';
COMMENT ON COLUMN metacan.labels.ordinal IS
    'position in the blob''s score array, from 1; the about_ca heads follow the categories';
COMMENT ON COLUMN metacan.labels.is_subject IS
    'true for a category, but false for insufficient_payload; NULL for other heads';
COMMENT ON COLUMN metacan.labels.name_en IS 'the label''s name in English';
COMMENT ON COLUMN metacan.labels.name_fr IS 'the label''s name in French';
COMMENT ON COLUMN metacan.labels.definition_en IS 'what a work that has the label does or is';
COMMENT ON COLUMN metacan.labels.definition_fr IS 'what a work that has the label does or is, in French';
COMMENT ON COLUMN metacan.labels.question_en IS 'what an audit of the head asks its coders';
COMMENT ON COLUMN metacan.labels.question_fr IS 'what an audit of the head asks its coders, in French';

GRANT SELECT ON metacan.labels TO PUBLIC;
