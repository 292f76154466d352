-- A dump of store version 1 names these types, and so cannot be restored without them.

CREATE TYPE metacan_internal.work AS (
    work_id text COLLATE "C",
    supplied integer,
    is_retracted boolean,
    has_abstract boolean,
    ca_aff boolean,
    ca_fund boolean,
    ca_venue boolean,
    about_ca boolean,
    provisional boolean,
    baseline boolean,
    year integer,
    cited_by integer,
    score_opus float8,
    score_gpt float8,
    score_spread float8,
    maturity_gate_passed boolean,
    ca_institutions text,
    funders text,
    field text,
    title text,
    doi text,
    lang text,
    type text,
    venue text,
    topic text,
    keywords text,
    validation_status text,
    note text,
    screen_n_in integer,
    screen jsonb,
    retraction jsonb,
    direct_labels jsonb,
    extra jsonb
);

CREATE TYPE metacan_internal.incoming AS (work metacan_internal.work, prediction metacan.prediction);

CREATE TYPE metacan_internal.group_counts AS (credited bytea, counts bigint[]);
