-- What a load read, besides works, and what it had to say about it.

ALTER TABLE metacan_store.loads ADD predictions_read bigint, ADD unknown_keys text, ADD warnings text;

SELECT metacan_internal.retire('finish_load');
