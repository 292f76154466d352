-- Audits.  Each holds its own copy of all that it needs, so no later load or deletion can move it.

-- Other tables refer to audit_id, which is never reused, so a new audit cannot inherit the verdicts
-- of a dropped one with the same name.  Roles are kept by name, which survives a dump.
CREATE TABLE metacan_store.audits (
    audit_id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    audit text NOT NULL UNIQUE,
    head text NOT NULL,
    model_version text NOT NULL,
    assessable boolean NOT NULL,
    seed bigint NOT NULL,
    drawn_by text NOT NULL,
    drawn_at timestamptz NOT NULL
);

-- Three rows an audit, even if a stratum is empty.
CREATE TABLE metacan_store.audit_strata (
    audit_id integer NOT NULL,
    stratum text NOT NULL,
    ordinal integer NOT NULL,
    stratum_size bigint NOT NULL,
    sampled bigint NOT NULL,
    PRIMARY KEY (audit_id, stratum)
);

CREATE TABLE metacan_store.audit_works (
    audit_id integer NOT NULL,
    work_id text COLLATE "C" NOT NULL,
    stratum text NOT NULL,
    prediction_status text,
    queue_position integer NOT NULL,
    title text,
    venue text,
    year integer,
    doi text,
    PRIMARY KEY (audit_id, work_id)
);

-- Verdicts and adjudications.  Rows are only ever added; a later entry supersedes an earlier one.
CREATE TABLE metacan_store.audit_entries (
    audit_id integer NOT NULL,
    work_id text COLLATE "C" NOT NULL,
    entry bigint GENERATED ALWAYS AS IDENTITY,
    is_adjudication boolean NOT NULL,
    verdict text NOT NULL CHECK (verdict IN ('yes', 'no', 'unresolved')),
    recorded_by text NOT NULL,
    recorded_at timestamptz NOT NULL,
    PRIMARY KEY (audit_id, work_id, entry)
);
