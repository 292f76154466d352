-- The keys of a blob that the packed value cannot hold, as an object; NULL if it had none.
ALTER TABLE metacan_store.predictions ADD unknown_keys jsonb;

SELECT metacan_internal.retire('rewrite_works', 'merge_batch', 'sift_arrived');
