-- Audits get the abstracts that were loaded after their draw.

UPDATE metacan_store.audit_works AS c SET abstract = w.extra ->> 'abstract'
FROM metacan_store.works AS w
WHERE w.work_id = c.work_id AND c.abstract IS NULL AND w.extra ->> 'abstract' <> '';

UPDATE metacan_store.audit_reserve AS c SET abstract = w.extra ->> 'abstract'
FROM metacan_store.works AS w
WHERE w.work_id = c.work_id AND c.abstract IS NULL AND w.extra ->> 'abstract' <> '';

-- By these a load finds the copies that wait for one.
CREATE INDEX audit_works_without_abstract ON metacan_store.audit_works (work_id) WHERE abstract IS NULL;
CREATE INDEX audit_reserve_without_abstract ON metacan_store.audit_reserve (work_id) WHERE abstract IS NULL;
