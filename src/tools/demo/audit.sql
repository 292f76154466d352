-- The audit whose form the demo leaves to open.  This prints nothing.
SELECT count(*) AS strata
FROM metacan.start_audit('demo', 'metaresearch', 60,
                         instructions => 'These works are synthetic: any verdict will do.') \gset
SELECT count(*) AS assigned FROM metacan.assign_audit('demo', '{you}', 0) \gset
