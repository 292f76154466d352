-- The record of the last refresh, and the type of an entry in a top list.

CREATE TABLE metacan_store.summaries (
    summary text PRIMARY KEY,
    source text NOT NULL, -- the materialised view that it spreads out
    refreshed_at timestamptz NOT NULL DEFAULT now(),
    seconds double precision NOT NULL DEFAULT 0,
    rows bigint NOT NULL DEFAULT 0
);

CREATE TYPE metacan_store.top_work AS (
    work_id text COLLATE "C",
    title text,
    year integer,
    field text,
    prediction metacan.prediction
);
