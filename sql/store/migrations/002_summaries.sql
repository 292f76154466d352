-- The summaries come from the facts, so what spread out version 1's arrays of counts goes.

SELECT metacan_internal.retire('category_counts', 'flagged_works', 'top_work');
