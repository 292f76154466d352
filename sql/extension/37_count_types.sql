-- A result of name_counts().

CREATE TYPE metacan_internal.group_counts AS (credited bytea, counts bigint[]);
