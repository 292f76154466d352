-- The code now lists the secondary indexes, so none needs a note of its definition while it is dropped.

SELECT metacan_internal.retire('deferred_indexes', 'defer_indexes', 'rebuild_indexes', 'finish_load');
