-- The queries of the standard views, written once for the store, its cohorts and attach().
--
-- Each function returns the text of a query.  Its "source" is the name of a relation, or a subquery in
-- parentheses.  Unless the function says otherwise, the source has a row for each prediction, with the
-- columns work_id, title, year, field and prediction.

CREATE OR REPLACE FUNCTION metacan_internal.consensus_categories_query(source text) RETURNS text
LANGUAGE sql STABLE RETURN format($$
    SELECT p.work_id, c.label AS category, c.is_subject, p.title, p.year, p.field,
           metacan.score(p.prediction, 'codex', c.label) AS score_codex,
           metacan.score(p.prediction, 'gemma', c.label) AS score_gemma,
           metacan.field(p.prediction, 'model_version') AS model_version,
           metacan.field(p.prediction, 'prediction_status') AS prediction_status
    FROM metacan_internal.vocabulary() AS c
    JOIN %s AS p ON metacan.has_consensus(p.prediction, c.labelset)
    WHERE c.is_subject IS NOT NULL
$$, source);

CREATE OR REPLACE FUNCTION metacan_internal.candidate_categories_query(source text) RETURNS text
LANGUAGE sql STABLE RETURN format($$
    SELECT p.work_id, c.label AS category, c.is_subject,
           metacan_internal.candidate_status(p.prediction, c.head_number) AS status,
           p.title, p.year, p.field,
           metacan.score(p.prediction, 'codex', c.label) AS score_codex,
           metacan.score(p.prediction, 'gemma', c.label) AS score_gemma,
           metacan.field(p.prediction, 'model_version') AS model_version,
           metacan.field(p.prediction, 'prediction_status') AS prediction_status
    FROM metacan_internal.vocabulary() AS c
    JOIN %s AS p ON metacan.has_candidate(p.prediction, c.labelset)
    WHERE c.is_subject IS NOT NULL
$$, source);

CREATE OR REPLACE FUNCTION metacan_internal.work_votes_query(source text) RETURNS text
LANGUAGE sql STABLE RETURN format($$
    SELECT p.work_id, v.head, v.codex, v.gemma, v.outcome, v.strength, p.year, p.field,
           metacan.field(p.prediction, 'model_version') AS model_version,
           metacan.field(p.prediction, 'prediction_status') AS prediction_status
    FROM %s AS p, metacan.votes(p.prediction) AS v
$$, source);

-- The source also has conflicts and conflict_score, which the store keeps and others compute.  The
-- caller sets the order, since it knows what an index can serve.  "keys" names more columns of the
-- source to put first, each followed by a comma.
CREATE OR REPLACE FUNCTION metacan_internal.disagreement_ranking_query(source text, keys text DEFAULT '')
RETURNS text LANGUAGE sql STABLE RETURN format($$
    SELECT %2$s p.work_id, p.title, p.year, p.field, p.conflicts::integer, p.conflict_score,
           metacan_internal.top_head(p.prediction) AS top_head,
           metacan_internal.top_codex(p.prediction) AS codex,
           metacan_internal.top_gemma(p.prediction) AS gemma,
           metacan.explain(p.prediction) AS explanation,
           metacan_internal.real_field(p.prediction, 'teacher_disagreement_score')
               AS teacher_disagreement_score,
           metacan_internal.real_field(p.prediction, 'threshold_uncertainty_score')
               AS threshold_uncertainty_score,
           metacan.field(p.prediction, 'model_version') AS model_version,
           metacan.field(p.prediction, 'prediction_status') AS prediction_status
    FROM %1$s AS p
    WHERE p.conflicts > 0
$$, source, keys);

-- A source for teacher_agreement_query(), from one that needs only the prediction.  Citus counts
-- on its workers only if votes() and the GROUP BY are in the same query.
CREATE OR REPLACE FUNCTION metacan_internal.vote_counts_source(source text)
RETURNS text LANGUAGE sql STABLE RETURN format($$(
    SELECT metacan.field(p.prediction, 'model_version') AS model_version,
           metacan.field(p.prediction, 'prediction_status') AS prediction_status,
           v.head, v.codex, v.gemma, v.outcome, count(*) AS works
    FROM %s AS p, metacan.votes(p.prediction) AS v
    GROUP BY metacan.field(p.prediction, 'model_version'), metacan.field(p.prediction, 'prediction_status'),
             v.head, v.codex, v.gemma, v.outcome
)$$, source);

-- A row for each release and head.  The source counts pairs of votes, in the columns
-- model_version, prediction_status, head, codex, gemma, outcome and works; a pair may be in many rows.
CREATE OR REPLACE FUNCTION metacan_internal.teacher_agreement_query(source text)
RETURNS text LANGUAGE sql STABLE RETURN format($$
    SELECT t.head, (agreement).n, t.works - (agreement).n AS not_assessable, (agreement).observed,
           (agreement).kappa, (agreement).kappa_se, (agreement).kappa_low, (agreement).kappa_high,
           (agreement).kappa_max, (agreement).ac1, (agreement).ac1_se, (agreement).jaccard,
           (agreement).positive_agreement,
           CASE WHEN (agreement).n IS NULL THEN 'the release is not known, so the votes are not either'
                WHEN NOT assessable THEN 'Codex abstains on this head, so agreement cannot be assessed'
                ELSE (agreement).note END AS note,
           assessable, t.model_version, t.prediction_status COLLATE "default"
    FROM (SELECT v.model_version, h.head, h.is_yes_no, sum(v.works)::bigint AS works,
                 -- Statuses are users' text, so their number is capped.
                 array_to_string((array_agg(DISTINCT v.prediction_status COLLATE "C"))[1:10], '; ')
                     AS prediction_status,
                 metacan.agreement(v.codex = 'yes', v.gemma = 'yes', v.works)
                     FILTER (WHERE v.outcome IN ('agree', 'conflict') AND h.is_yes_no) AS on_yes,
                 metacan.agreement(v.codex, v.gemma, v.works, h.classes)
                     FILTER (WHERE v.outcome IN ('agree', 'conflict') AND NOT h.is_yes_no) AS on_labels
          FROM %s AS v
          -- On the domain head, not_metaresearch is not assessable, so it is not a class.
          JOIN (SELECT head, is_yes_no,
                       count(*) FILTER (WHERE label <> 'not_metaresearch')::integer AS classes
                FROM metacan_internal.vocabulary() GROUP BY head, is_yes_no) AS h ON h.head = v.head
          GROUP BY v.model_version, h.head, h.is_yes_no) AS t
    LEFT JOIN metacan.releases AS r ON r.model_version = t.model_version AND r.head = t.head,
    -- Of an unknown release, a yes/no head shows its votes only where they agree.
    LATERAL (SELECT CASE WHEN NOT t.is_yes_no THEN t.on_labels
                         WHEN assessable IS NOT NULL THEN t.on_yes END AS agreement) AS chosen
$$, source);

-- The names and comments of a view's columns, in turn: first those that any view of predictions may have,
-- and then its own.  A BI tool shows each comment by itself, so none leans on its neighbour.
CREATE OR REPLACE FUNCTION metacan_internal.column_comments(view text) RETURNS text[]
LANGUAGE sql IMMUTABLE RETURN ARRAY[
    'model_version', 'the release, which is one edition of the predictions; never pool two',
    'prediction_status', 'the publisher''s status; machine labels that no person has validated',
    'head', 'the question that the two models, or teachers, answer; metacan.labels lists them',
    'conflicts', 'on how many heads the teachers both decided, and differ; they are unlike instruments, '
                 'and not equal judges; NULL for an unknown release',
    'conflict_score', 'the sum of the conflicts'' strengths, each from 0 to 1; NULL for an unknown release',
    'teacher_disagreement_score', 'the publisher''s largest gap between the teachers; it does not measure conflict',
    'threshold_uncertainty_score', 'the publisher''s measure, from 0 to 1, of how near a score came to its threshold'
] || CASE
    WHEN view IN ('consensus_categories', 'candidate_categories') THEN ARRAY[
        'category', 'one of the nine categories, such as metaresearch; metacan.labels defines them',
        'is_subject', 'false for insufficient_payload, which means that the model declined to judge',
        'score_codex', 'score of "Codex", a smaller model trained on Codex''s labels; not a probability',
        'score_gemma', 'Gemma''s score; under the hybrid rule it is an older model''s, and decides nothing',
        'status', 'who said yes: consensus, codex_only, gemma_only, not_assessable (a teacher abstained) or unknown']
    WHEN view = 'disagreement_ranking' THEN ARRAY[
        'top_head', 'the head, or question, on which the teachers conflict most strongly',
        'codex', 'the vote on top_head of "Codex", a smaller model trained on Codex''s labels',
        'gemma', 'the vote on top_head of Gemma, which in the live release read no abstract',
        'explanation', 'a line for each conflict, strongest first']
    WHEN view = 'work_votes' THEN ARRAY[
        'codex', 'yes, no, abstain or a label, from a smaller model trained on Codex''s labels; NULL if unknown',
        'gemma', 'yes, no, abstain or a label, from Gemma, which in the live release read no abstract; NULL if unknown',
        'outcome', 'how the votes compare: agree, conflict, not_assessable (an abstention is not a no) or unknown',
        'strength', 'how firmly Codex holds its side of a conflict, from 0 to 1; NULL if there is none']
    WHEN view = 'teacher_agreement' THEN ARRAY[
        'n', 'works on which both teachers decided; the figures are about these alone',
        'not_assessable', 'works that have a prediction, but are not counted in n',
        'observed', 'the share of the n works on which the teachers agree',
        'kappa', 'Cohen''s kappa: 1 is full agreement, and 0 is what chance would give',
        'kappa_se', 'the large-sample standard error of kappa',
        'kappa_low', 'the lower end of the 95% interval of kappa',
        'kappa_high', 'the upper end of the 95% interval of kappa',
        'kappa_max', 'the largest kappa that the teachers'' totals allow',
        'ac1', 'Gwet''s AC1, over all the labels of the head; unlike kappa, it stays high where a label is rare',
        'ac1_se', 'the standard error of ac1',
        'jaccard', 'on a yes/no head, the works with a yes from both teachers, as a share of those with one from either',
        'positive_agreement', 'on a yes/no head, the share of yes votes that the other teacher matched',
        'note', 'why a figure is NULL',
        'assessable', 'whether both teachers decide the head; NULL for an unknown release']
    END;

-- Creates or replaces a view, whose name is already quoted, with the caller's rights.
CREATE OR REPLACE PROCEDURE metacan_internal.define_view(name text, query text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    EXECUTE format('CREATE OR REPLACE VIEW %s AS %s', name, query);
END
$$;
