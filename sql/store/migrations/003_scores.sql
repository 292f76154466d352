-- The facts compare scores by their bits, by which a negative one would be the highest.  Only a direct command
-- could write one, and a store that has one must still upgrade.
ALTER TABLE metacan_store.predictions ADD CONSTRAINT score_is_not_negative CHECK (conflict_score >= 0) NOT VALID;
