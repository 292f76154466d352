-- Pieces that the peers' queries include as $name: the live release's rules, written in SQL.
-- Each peer defines the functions that they call in the way that is fastest for its storage.

-- name: blob_columns
model_version text, candidate_categories text[], consensus_categories text[],
category_scores_codex real[], category_scores_gemma real[], about_ca_system_candidate boolean,
about_ca_system_consensus boolean, about_ca_system_score_codex real,
about_ca_system_score_gemma real, about_ca_topic_candidate boolean,
about_ca_topic_consensus boolean, about_ca_topic_score_codex real, about_ca_topic_score_gemma real,
domain_scores_codex real[], domain_scores_gemma real[], domain_codex text, domain_gemma text,
domain_candidate text, domain_consensus text, study_design_codex text, study_design_gemma text,
study_design_scores_codex real[], study_design_scores_gemma real[], study_design_candidate text,
study_design_consensus text, genre_codex text, genre_gemma text, genre_scores_codex real[],
genre_scores_gemma real[], genre_candidate text, genre_consensus text,
teacher_disagreement_score real, threshold_uncertainty_score real, prediction_status text

-- name: domains
'not_metaresearch', 'methods', 'reporting', 'reproducibility', 'evaluation', 'incentives'

-- name: designs
'randomized_trial', 'nonrandomized_trial', 'observational', 'systematic_review', 'meta_analysis',
'case_report', 'qualitative', 'simulation_or_modeling', 'bench_or_experimental',
'theoretical_or_conceptual', 'not_applicable', 'design_other'

-- name: genres
'empirical', 'review', 'methods', 'commentary', 'editorial', 'protocol', 'dataset', 'software', 'other'

-- name: metaresearch_threshold
0.18908706307411194::float8

-- name: payload_threshold
0.29892387986183167::float8

-- name: system_threshold
0.13782568275928497::float8

-- name: topic_threshold
0.5029273629188538::float8

-- name: strengths
-- A column for each head on which the teachers can conflict, NULL where they do not.
CASE WHEN has(candidate_categories, 'metaresearch')
      AND NOT has(consensus_categories, 'metaresearch') AND threshold_uncertainty_score > 0
     THEN firmness(nth(category_scores_codex, 1), $metaresearch_threshold) END AS metaresearch,
CASE WHEN has(candidate_categories, 'insufficient_payload')
      AND NOT has(consensus_categories, 'insufficient_payload') AND threshold_uncertainty_score > 0
     THEN firmness(nth(category_scores_codex, 9), $payload_threshold) END AS insufficient_payload,
CASE WHEN about_ca_system_candidate AND NOT about_ca_system_consensus AND threshold_uncertainty_score > 0
     THEN firmness(about_ca_system_score_codex, $system_threshold) END AS about_ca_system,
CASE WHEN about_ca_topic_candidate AND NOT about_ca_topic_consensus AND threshold_uncertainty_score > 0
     THEN firmness(about_ca_topic_score_codex, $topic_threshold) END AS about_ca_topic,
CASE WHEN domain_codex <> domain_gemma
     THEN nth(domain_scores_codex, domain_place(domain_codex))
        - nth(domain_scores_codex, domain_place(domain_gemma)) END AS domain,
CASE WHEN study_design_codex <> study_design_gemma
     THEN nth(study_design_scores_codex, design_place(study_design_codex))
        - nth(study_design_scores_codex, design_place(study_design_gemma)) END AS study_design,
CASE WHEN genre_codex <> genre_gemma
     THEN nth(genre_scores_codex, genre_place(genre_codex))
        - nth(genre_scores_codex, genre_place(genre_gemma)) END AS genre

-- name: conflict_score
(coalesce(metaresearch, 0) + coalesce(insufficient_payload, 0) + coalesce(about_ca_system, 0)
 + coalesce(about_ca_topic, 0) + coalesce(domain, 0) + coalesce(study_design, 0)
 + coalesce(genre, 0))::real

-- name: labels
domain_codex, domain_gemma, study_design_codex, study_design_gemma, genre_codex, genre_gemma

-- name: explanation
-- Less than metacan writes: the lines are not sorted, and do not say who voted yes.
concat_ws('; ',
    'metaresearch: ' || metaresearch::numeric(3, 2),
    'insufficient_payload: ' || insufficient_payload::numeric(3, 2),
    'about_ca_system: ' || about_ca_system::numeric(3, 2),
    'about_ca_topic: ' || about_ca_topic::numeric(3, 2),
    'domain: ' || domain_codex || ' or ' || domain_gemma || ', ' || domain::numeric(3, 2),
    'study_design: ' || study_design_codex || ' or ' || study_design_gemma || ', ' || study_design::numeric(3, 2),
    'genre: ' || genre_codex || ' or ' || genre_gemma || ', ' || genre::numeric(3, 2))

-- name: kappa
-- Agreement by head, from a relation cells (head, codex, gemma, works).
SELECT head, n::bigint AS n, observed, (observed - chance) / nullif(1 - chance, 0) AS kappa
FROM (SELECT head, n, sum(CASE WHEN codex = gemma THEN works ELSE 0 END) / n AS observed,
             sum(works * coalesce(as_often, 0)) / n / n AS chance
      FROM (SELECT *, (sum(works) OVER (PARTITION BY head))::float8 AS n FROM cells) AS totals
      LEFT JOIN (SELECT head, gemma AS codex, sum(works) AS as_often FROM cells GROUP BY 1, 2) AS margins
           USING (head, codex)
      GROUP BY head, n) AS heads
