-- The facts, as docs/facts.md describes them.  A scan reads a chunk, or a slice of one, on every query,
-- and so they are not compressed.
CREATE TABLE metacan_store.fact_chunks (
    name text COLLATE "C",
    number integer,
    data bytea NOT NULL,
    PRIMARY KEY (name, number)
);
ALTER TABLE metacan_store.fact_chunks ALTER data SET STORAGE external, ALTER data SET STATISTICS 0;
