-- Works, predictions and the store's own records.  Tables with a row for each work have its id in
-- their key, and neither triggers nor foreign keys, so that they load fast and can be sharded.

COMMENT ON SCHEMA metacan_store IS 'private tables of metacan; read them through schema metacan';

CREATE TABLE metacan_store.version (version integer PRIMARY KEY);

-- The privileges that make up each level of access.
CREATE TABLE metacan_store.access_rules (
    level text CHECK (level IN ('reader', 'loader', 'coder')),
    privilege text,
    kind text CHECK (kind IN ('SCHEMA', 'TABLE', 'ROUTINE')),
    name text,
    PRIMARY KEY (level, privilege, kind, name)
);

-- A row for each transaction that changed the data since the summaries were refreshed.
CREATE TABLE metacan_store.changes (transaction_id xid8 PRIMARY KEY);

CREATE TABLE metacan_store.releases (
    release_id smallint PRIMARY KEY,
    model_version text NOT NULL UNIQUE,
    is_current boolean NOT NULL,
    first_loaded_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX releases_one_current ON metacan_store.releases (is_current) WHERE is_current;

CREATE TABLE metacan_store.works (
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
    extra jsonb,
    PRIMARY KEY (work_id)
);

-- Sorting these would be much of the cost of ANALYZE, and they are too varied to have common values.
ALTER TABLE metacan_store.works ALTER title SET STATISTICS 0, ALTER keywords SET STATISTICS 0;

-- year and field are copies from works, so that one index can rank within them.
CREATE TABLE metacan_store.predictions (
    release_id smallint,
    conflicts smallint,
    conflict_score real,
    year integer,
    prediction metacan.prediction NOT NULL,
    work_id text COLLATE "C",
    field text,
    PRIMARY KEY (work_id, release_id)
);
CREATE INDEX predictions_labels ON metacan_store.predictions USING gin (prediction);
CREATE INDEX predictions_ranking
    ON metacan_store.predictions (release_id, conflict_score DESC, work_id)
    WHERE metacan_internal.is_ranked(conflicts);
CREATE INDEX predictions_ranking_within
    ON metacan_store.predictions (release_id, year, field, conflict_score DESC, work_id)
    WHERE metacan_internal.is_ranked(conflicts);
CREATE INDEX predictions_disagreement ON metacan_store.predictions
    (release_id, metacan_internal.real_field(prediction, 'teacher_disagreement_score'));
CREATE INDEX predictions_uncertainty ON metacan_store.predictions
    (release_id, metacan_internal.real_field(prediction, 'threshold_uncertainty_score'));

-- Without these, the planner expects a label to have as many values as there are predictions, and
-- so groups by it in one process.
DO $$
DECLARE
    key text;
BEGIN
    FOR key IN
        SELECT attname FROM pg_attribute
        WHERE attrelid = 'metacan.prediction_record'::regclass AND atttypid = 'text'::regtype
    LOOP
        EXECUTE format('CREATE STATISTICS metacan_store.%I ON (prediction OPERATOR(metacan.->>) %L) '
                       'FROM metacan_store.predictions', 'predictions_' || key, key);
    END LOOP;
END
$$;
