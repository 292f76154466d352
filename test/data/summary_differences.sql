-- Defines pg_temp.differences: for each summary, its rows, and how many differ from a plain
-- GROUP BY over the live views.

CREATE TEMP VIEW work_categories AS
SELECT w.work_id, w.year, w.field, w.route_ca_aff, w.route_ca_fund, w.route_ca_venue,
       w.route_about_ca, w.model_version, w.is_uncovered, l.label AS category, l.is_subject,
       r.assessable,
       (l.label = ANY (string_to_array(w.candidate_categories, '; '))) IS TRUE AS is_candidate,
       (l.label = ANY (string_to_array(w.consensus_categories, '; '))) IS TRUE AS is_consensus
FROM metacan.work_predictions AS w
JOIN metacan.labels AS l ON l.is_subject IS NOT NULL
LEFT JOIN metacan.releases AS r USING (model_version, head);

-- The query that counts categories by some columns, with fractional counts if there is a share.
CREATE FUNCTION pg_temp.count_by(columns text, source text, share text DEFAULT NULL) RETURNS text
RETURN format($$
    SELECT %1$s, category, count(*), sum(is_uncovered::integer), sum(is_candidate::integer),
           CASE WHEN assessable OR bool_or(is_consensus) THEN sum(is_consensus::integer) END,
           assessable, is_subject, model_version %3$s
    FROM %2$s GROUP BY %1$s, category, assessable, is_subject, model_version$$, columns, source,
    replace($$, round(sum(?), 5), round(sum(? * is_candidate::integer), 5),
              CASE WHEN assessable OR bool_or(is_consensus)
                   THEN round(sum(? * is_consensus::integer), 5) END$$, '?', share));

CREATE FUNCTION pg_temp.compare(summary text, columns text, live text, OUT name text,
                                OUT rows bigint, OUT differing bigint)
LANGUAGE plpgsql SET jit = off AS $$
BEGIN
    EXECUTE format('WITH s AS (SELECT %s FROM metacan.%I), l AS (%s)
                    SELECT %2$L, (SELECT count(*) FROM s), count(*)
                    FROM ((TABLE s EXCEPT ALL TABLE l) UNION ALL (TABLE l EXCEPT ALL TABLE s)) AS d',
                   columns, summary, live)
    INTO name, rows, differing;
END
$$;

CREATE TEMP VIEW differences AS
SELECT compared.*
FROM (VALUES ('category, works, uncovered, candidates, consensus, assessable, is_subject,
               model_version',
              'route_ca_aff, route_ca_fund, route_ca_venue, route_about_ca',
              'work_id, title, year, field, conflicts, conflict_score, top_head, codex, gemma,
               explanation, teacher_disagreement_score, threshold_uncertainty_score,
               model_version, prediction_status')) AS lists (counts, routes, ranking),
LATERAL (
    VALUES ('category_summary', 'year, field, ' || counts,
            pg_temp.count_by('year, field', 'work_categories'))
    UNION ALL
    SELECT item || '_summary',
           format('%s, %s, round(works_fractional::numeric, 5),
                   round(candidates_fractional::numeric, 5), round(consensus_fractional::numeric, 5)',
                  item, counts),
           pg_temp.count_by(item, format(
               'work_categories LEFT JOIN (
                    SELECT *, count(*) OVER (PARTITION BY work_id) AS names
                    FROM (SELECT DISTINCT work_id, %1$s FROM metacan.work_%1$ss) AS d
                ) AS n USING (work_id)', item), '(1.0 / coalesce(names, 1) + 1e-12)')
    FROM unnest('{institution, funder}'::text[]) AS item
    UNION ALL
    VALUES ('route_coverage', format('%s, invisible_to_affiliation_only, %s', routes, counts),
            pg_temp.count_by(routes || ', NOT route_ca_aff', 'work_categories')),
           ('teacher_confusion', 'head, codex, gemma, outcome, year, field, model_version, works',
            'SELECT head, codex, gemma, outcome, year, field, model_version, count(*)
             FROM metacan.work_votes GROUP BY 1, 2, 3, 4, 5, 6, 7'),
           ('teacher_agreement',
            'head, n, not_assessable,
             ARRAY[observed, kappa, kappa_se, kappa_low, kappa_high, kappa_max, ac1, ac1_se, jaccard,
                   positive_agreement]::numeric(20, 9)[]',
            $$SELECT head, (a).n, works - (a).n,
                     ARRAY[(a).observed, (a).kappa, (a).kappa_se, (a).kappa_low, (a).kappa_high,
                           (a).kappa_max, (a).ac1, (a).ac1_se, (a).jaccard,
                           (a).positive_agreement]::numeric(20, 9)[]
              FROM (SELECT head, count(*) AS works, CASE
                        WHEN classes > 2 THEN metacan.agreement(codex, gemma, 1, classes)
                                                  FILTER (WHERE decided)
                        WHEN bool_and(outcome <> 'unknown')
                            THEN metacan.agreement(codex = 'yes', gemma = 'yes') FILTER (WHERE decided)
                        END AS a
                    FROM (SELECT *, outcome IN ('agree', 'conflict') AS decided,
                                 CASE head WHEN 'domain' THEN 5 WHEN 'study_design' THEN 12
                                           WHEN 'genre' THEN 9 ELSE 2 END AS classes
                          FROM metacan.work_votes) AS votes
                    GROUP BY head, classes) AS heads$$),
           ('top_disagreements', 'scope, scope_value, rank, ' || ranking,
            format($$SELECT * FROM (
                         SELECT scope, value, row_number() OVER (PARTITION BY scope, value
                                    ORDER BY conflict_score DESC, work_id) AS rank, %s
                         FROM metacan.disagreement_ranking,
                              LATERAL (VALUES ('overall', NULL), ('head', top_head), ('field', field))
                                  AS scopes (scope, value)
                         WHERE scope = 'overall' OR value IS NOT NULL) AS ranked
                     WHERE rank <= 1000$$, ranking))
) AS summaries (summary, columns, live),
pg_temp.compare(summary, columns, live) AS compared;
