-- The history that metacan-load keeps.

-- A load holds the store alone, and so can number itself without a sequence.
CREATE TABLE metacan_store.loads (
    load_id bigint PRIMARY KEY,
    started_at timestamptz NOT NULL DEFAULT now(),
    finished_at timestamptz,
    loaded_by text NOT NULL DEFAULT current_user,
    sources text NOT NULL,
    model_versions text,
    records_read bigint,
    works_new bigint,
    works_changed bigint,
    works_unchanged bigint,
    records_rejected bigint,
    cohort_total bigint,
    truncation text
);

CREATE TABLE metacan_store.rejects (
    load_id bigint,
    record_number bigint,
    source text NOT NULL,
    line bigint,
    element bigint,
    work_id text COLLATE "C",
    reason text NOT NULL,
    record text NOT NULL,
    PRIMARY KEY (load_id, record_number)
);
