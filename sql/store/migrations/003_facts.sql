-- The foreign tables of the facts gain columns, so they are made again.
SELECT metacan_internal.retire('facts_by_work', 'facts_by_category', 'facts_by_institution', 'facts_by_funder');
