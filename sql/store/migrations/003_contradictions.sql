-- Whether verify() finds anything in the prediction.  It is stored so that an index can find the few.
ALTER TABLE metacan_store.predictions ADD is_contradictory boolean NOT NULL DEFAULT false;
UPDATE metacan_store.predictions SET is_contradictory = true WHERE metacan_internal.is_contradictory(prediction);
