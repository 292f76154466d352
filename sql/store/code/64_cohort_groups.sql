-- A cohort's groups: their order, and what makes a list of them fit for a comparison.

-- Puts names in order.  If all begin with a number, that is their position, and a trend can be fitted.
-- Otherwise they go by their bytes, so that the first group is the same on every server.
-- A number may be written as in English or in French: 1,000.5 or 1 000,5.
CREATE OR REPLACE FUNCTION metacan_store.ordered_groups(names text[])
RETURNS TABLE (group_number smallint, group_name text, "position" numeric, is_numbered boolean)
LANGUAGE sql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp ROWS 5 AS $$
    SELECT row_number() OVER in_order, name, coalesce(number, row_number() OVER in_order), number IS NOT NULL
    FROM (SELECT name, CASE WHEN every(part IS NOT NULL) OVER ()
                            THEN (regexp_replace(part[1], '[^-0-9]', '', 'g') || coalesce('.' || part[2], ''))::numeric END
          FROM unnest(names) AS name,
               regexp_match(name, '^(-?(?:[1-9][0-9]{0,2}(?:[, \u00A0\u202F][0-9]{3})+(?![0-9])|[0-9]+))'
                                  '(?:(?:[.]|,(?=[0-9]{1,2}(?![0-9])))([0-9]+))?') AS part
         ) AS g (name, number)
    WINDOW in_order AS (ORDER BY number, name COLLATE "C");
$$;

-- The distinct names of the groups that a user gave for so many works, in order.
CREATE OR REPLACE FUNCTION metacan_store.checked_group_names(groups text[], works integer) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    most_groups CONSTANT integer := 50;
    longest_name CONSTANT integer := 500;
    names CONSTANT text[] := ARRAY(SELECT DISTINCT unnest(groups) COLLATE "C");
BEGIN
    IF cardinality(groups) <> works THEN
        RAISE EXCEPTION 'work_ids has % items, but groups has %', works, cardinality(groups)
            USING ERRCODE = 'array_subscript_error',
                  HINT = 'Give each work''s group, from one query: '
                         'SELECT save_cohort(name, array_agg(work_id), groups => array_agg(lang)) FROM works.';
    ELSIF EXISTS (SELECT FROM unnest(names) AS name WHERE (name ~ '\S') IS NOT TRUE) THEN
        RAISE EXCEPTION 'the group is null or blank for % of the % works',
                        (SELECT count(*) FROM unnest(groups) AS name WHERE (name ~ '\S') IS NOT TRUE), works
            USING ERRCODE = 'null_value_not_allowed',
                  HINT = 'Leave those works out, or give them a group, as coalesce(lang, ''unknown'') does.';
    ELSIF EXISTS (SELECT FROM unnest(names) AS name WHERE length(name) > longest_name) THEN
        RAISE EXCEPTION 'a group''s name has more than % characters', longest_name
            USING ERRCODE = 'name_too_long', HINT = 'Give the groups shorter names.';
    ELSIF cardinality(names) = 1 THEN
        RAISE EXCEPTION 'all the works are in one group, "%"', names[1]
            USING ERRCODE = 'invalid_parameter_value',
                  HINT = 'A comparison needs two groups or more. For a single figure, leave out groups.';
    ELSIF cardinality(names) > most_groups THEN
        RAISE EXCEPTION 'there are % groups, but a cohort can have at most %', cardinality(names), most_groups
            USING ERRCODE = 'program_limit_exceeded',
                  HINT = 'Join some: years into periods, say, or the rare values into "other".';
    END IF;
    RETURN ARRAY(SELECT group_name FROM metacan_store.ordered_groups(names) ORDER BY group_number);
END
$$;

CREATE OR REPLACE FUNCTION metacan_store.refuse_work_in_two_groups(work_ids text[], groups text[]) RETURNS void
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    twice record;
BEGIN
    SELECT work_id, min(name COLLATE "C") AS one, max(name COLLATE "C") AS other, count(*) OVER () AS works
    INTO twice FROM unnest(work_ids, groups) AS given (work_id, name)
    GROUP BY work_id HAVING min(name COLLATE "C") <> max(name COLLATE "C")
    ORDER BY work_id COLLATE "C" LIMIT 1;
    IF FOUND THEN
        RAISE EXCEPTION 'work "%" is in two groups, "%" and "%"', twice.work_id, twice.one, twice.other
            USING ERRCODE = 'cardinality_violation',
                  DETAIL = format('Works in more than one group: %s.', twice.works),
                  HINT = 'Give such works a group of their own, such as "both", or leave them out.';
    END IF;
END
$$;

CREATE OR REPLACE VIEW metacan.cohort_groups AS
SELECT c.cohort, g.group_name, g.position, g.works
FROM metacan_store.cohorts AS c, LATERAL (
    SELECT o.group_name, o.position, m.works
    FROM metacan_store.ordered_groups(c.group_names) AS o
    JOIN (SELECT group_number, count(*) AS works FROM metacan_store.cohort_members
          WHERE cohort_id = c.cohort_id GROUP BY 1) AS m USING (group_number)
    ORDER BY group_number) AS g
WHERE c.group_names IS NOT NULL;

CALL metacan_store.publish('metacan.cohort_groups', 'a row for each group of a cohort that has groups',
    'cohort', 'name of the cohort',
    'group_name', 'name of the group',
    'position', 'the number with which its name begins, if all the cohort''s do; else its rank by name',
    'works', 'how many members it has');
CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE', 'metacan_store.ordered_groups');
