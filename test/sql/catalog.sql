-- What holds for all of the extension's objects, and of the store's.
\i test/sql/include/begin.psql
CALL setup();
SELECT ingest(jsonb_agg(record)) FROM real_works;

CREATE VIEW routines AS
SELECT oid::regprocedure::text AS name, *,
       EXISTS (SELECT FROM pg_depend
               WHERE classid = p.tableoid AND objid = p.oid AND deptype = 'e') AS is_member
FROM pg_proc AS p WHERE pronamespace::regnamespace::text LIKE 'metacan%';
CREATE VIEW public_views AS
SELECT oid, relname FROM pg_class WHERE relnamespace = 'metacan'::regnamespace AND relkind = 'v';

-- The operator classes are sound.
SELECT opcname, amname, amvalidate(c.oid)
FROM pg_opclass AS c JOIN pg_am AS a ON a.oid = opcmethod
WHERE opcnamespace = 'metacan'::regnamespace ORDER BY 1, 2;

-- Every function in C or in public that is not volatile is parallel safe.  The planner goes by an
-- aggregate's own marking, not by those of its parts.
SELECT name FROM routines
WHERE is_member AND proparallel <> 's'
  AND NOT EXISTS (SELECT FROM pg_aggregate WHERE routines.oid IN (aggtransfn, aggfinalfn))
  AND (probin IS NOT NULL OR pronamespace = 'metacan'::regnamespace) AND provolatile <> 'v';

-- Those that may read a registered policy are STABLE, so that none can be indexed.
SELECT proname, provolatile FROM routines
WHERE proargtypes[0] = 'prediction'::regtype AND pronamespace = 'metacan'::regnamespace
ORDER BY 2, 1;

-- None of the extension's runs with the rights of the superuser who installed it.
SELECT name FROM routines WHERE is_member AND prosecdef;

-- One that runs with the store owner's rights pins its search_path, and is not open to all.
SELECT name FROM routines
WHERE prosecdef AND (NOT coalesce('search_path=pg_catalog, pg_temp' = ANY (proconfig), false)
                     OR has_function_privilege('public', oid, 'EXECUTE'));

-- And its first statement checks the caller.  A trigger's function cannot be called.
SELECT name FROM routines
WHERE prosecdef AND prorettype <> 'trigger'::regtype
  AND prosrc !~ format($$(\mBEGIN\s+PERFORM|^\s+SELECT) metacan_store.check_caller\('%s.%s'\);$$,
                       pronamespace::regnamespace, proname)
ORDER BY 1;

-- The store's routines bind late, so that a dump does not freeze the shape of what they use.
SELECT name FROM routines WHERE NOT is_member AND prosqlbody IS NOT NULL;

-- Only setup()'s own steps name an object of the store.
SELECT proname FROM routines
WHERE is_member AND prokind <> 'a' AND pg_get_functiondef(oid) ~ 'metacan_store' ORDER BY 1;

-- Everything public has a comment, and so has everything that attach() makes.
SET LOCAL client_min_messages = warning;
CALL attach('real_works', 'id', 'record', 'attached');
SELECT name FROM routines
WHERE pronamespace = 'metacan'::regnamespace AND obj_description(oid, 'pg_proc') IS NULL
UNION ALL
SELECT oid::regoperator::text FROM pg_operator
WHERE oprnamespace = 'metacan'::regnamespace AND obj_description(oid, 'pg_operator') IS NULL
UNION ALL
SELECT oid::regclass || '.' || attname FROM pg_class JOIN pg_attribute ON attrelid = oid
WHERE relnamespace IN ('metacan'::regnamespace, 'attached'::regnamespace) AND relkind = 'v'
  AND (obj_description(oid, 'pg_class') IS NULL OR col_description(oid, attnum) IS NULL);

-- No operator has "?" or "%", which drivers take for a parameter.
SELECT string_agg(DISTINCT oprname, ' ' ORDER BY oprname) AS operators
FROM pg_operator WHERE oprnamespace = 'metacan'::regnamespace;

-- Only one column of a view is not of a built-in scalar type, and every work_id sorts as "C".
SELECT relname, attname
FROM public_views AS v JOIN pg_attribute ON attrelid = v.oid JOIN pg_type AS t ON t.oid = atttypid
WHERE typnamespace <> 'pg_catalog'::regnamespace OR typcategory NOT IN ('B', 'D', 'N', 'S', 'T')
   OR attname = 'work_id' AND attcollation <> '"C"'::regcollation;

-- Tables of works have the id first in their key, and triggers that note each change for a refresh.
SELECT relname, relhastriggers, pg_get_constraintdef(k.oid) AS key
FROM pg_class AS c JOIN pg_constraint AS k ON conrelid = c.oid AND contype = 'p'
WHERE relnamespace = 'metacan_store'::regnamespace AND relname IN ('works', 'predictions')
ORDER BY 1;

-- Everything works with metacan off the search_path, as in a restore or an index build.
SET LOCAL search_path = '';
CREATE INDEX ON public.real_works (metacan.has_consensus(p, 'sts'), metacan.consensus_categories(p));
SELECT (metacan.decode(blob)).genre_codex, (OPERATOR(metacan.~>) p).genre_gemma,
       p OPERATOR(metacan.->>) 'genre_candidate' AS candidate,
       metacan.has_candidate(p, 'genre=empirical'), p OPERATOR(metacan.@>) 'sts' AS sts,
       metacan.score(p, 'codex', 'genre=methods'), metacan.conflicts(p),
       (SELECT count(*) FROM metacan.votes(p)) AS votes,
       metacan.work_json(id) = record AS work_json, metacan.ingest(record),
       metacan.register_release('{"model_version": "v4", "rule": "hybrid", "codex": {"sts": 0.5}}')
FROM public.real_works WHERE id = 'W2566701340';
SELECT relname FROM public.public_views
WHERE public.refusal('SELECT count(v) FROM metacan.%I AS v', relname) <> 'accepted';

ROLLBACK;
