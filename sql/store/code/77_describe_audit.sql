-- The methods paragraph of an audit.  It never gives the seed, since it may be shown before the coding is over.

-- Its sentences, in order and in both languages, as paragraph() reads them.
CREATE OR REPLACE VIEW metacan_store.audit_sentences AS SELECT * FROM (VALUES
(1, '{synthetic?}This audit is of synthetic records, which describe no real research.',
    '{synthetic?}Cet audit porte sur des notices synthétiques, qui ne décrivent aucune recherche réelle.'),
(2, 'The audit "{name}" asked of each sampled work: "{question}"',
    'L''audit « {name} » posait, pour chaque travail échantillonné, la question suivante : « {question} »'),
(3, 'The audit "{name}" asked whether each sampled work is of this kind: {chosen}. A model was taken to say yes if '
    'it gave such a label.',
    'L''audit « {name} » demandait si chaque travail échantillonné relève du type suivant : {chosen}. Un modèle '
    'était réputé répondre oui s''il avait attribué une telle étiquette.'),
(4, 'Its frame was {frame} of the cohort "{cohort}" from MétaCan, each with a prediction of release {release} '
    'from two models named Codex and Gemma; the results describe those works alone.',
    'Sa base de sondage comptait {frame} de la cohorte « {cohort} » de MétaCan, avec une prédiction de la version '
    '{release}, issue de deux modèles nommés Codex et Gemma; les résultats ne décrivent que ces travaux.'),
(5, '{whole_store?}Its frame was the {frame} loaded from MétaCan with a prediction of release {release} from two '
    'models named Codex and Gemma; the results describe those works alone.',
    '{whole_store?}Sa base de sondage comptait {frame} de MétaCan, soit les travaux chargés avec une prédiction de '
    'la version {release}, issue de deux modèles nommés Codex et Gemma; les résultats ne décrivent que ces travaux.'),
(6, '{teachers?}Only works that both models judged were in it.',
    '{teachers?}Seuls les travaux jugés par les deux modèles en faisaient partie.'),
(7, 'That leaves out {left_out} of the cohort.', 'Cela exclut {left_out} de la cohorte.'),
(8, '{who_they_are}', '{who_they_are}'),
(9, 'The frame had {group_count} groups: {groups}. The sample was divided equally among them, as far as their '
    'sizes allowed, and drawn independently in each.',
    'La base comptait {group_count} groupes : {groups}. L''échantillon a été réparti également entre eux, dans la '
    'mesure où leur taille le permettait, et tiré indépendamment dans chacun.'),
(10, '{by_score?}The works were stratified by the models'' votes and, where neither said yes, by Codex''s score.',
     '{by_score?}Les travaux ont été stratifiés selon les votes des modèles et, lorsqu''aucun n''avait répondu '
     'oui, selon le score de Codex.'),
(11, '{by_neyman?}Each group was stratified by whether both models, one or neither said yes, with Neyman '
     'allocation at assumed rates.',
     '{by_neyman?}Chaque groupe a été stratifié selon que les deux modèles, un seul ou aucun avaient répondu oui, '
     'avec une répartition de Neyman fondée sur des taux supposés.'),
(12, '{by_votes?}The works were stratified by the models'' votes.',
     '{by_votes?}Les travaux ont été stratifiés selon les votes des modèles.'),
(13, '{by_label?}The works were stratified by Gemma''s label and by whether Codex gave the same.',
     '{by_label?}Les travaux ont été stratifiés selon l''étiquette de Gemma et selon que Codex avait attribué la '
     'même ou non.'),
(14, '{merged?}Labels that were rare in a group shared a stratum.',
     '{merged?}Les étiquettes rares dans un groupe partageaient une même strate.'),
(15, '{teachers?}Only the works on which the models differ were sampled, and the others were counted.',
     '{teachers?}Seuls les travaux sur lesquels les modèles divergent ont été échantillonnés; les autres ont été '
     'dénombrés.'),
(16, '{abstains?}Codex abstains on this question in this release, so no work has a yes of both models; an '
     'abstention is not a no.',
     '{abstains?}Codex s''abstient sur cette question dans cette version; aucun travail n''a donc reçu un oui des '
     'deux modèles, et une abstention n''est pas un non.'),
(17, 'A random sample of {sampled} was drawn without replacement on {date}.',
     'Un échantillon aléatoire de {sampled} a été tiré sans remise le {date}.'),
(18, 'A random sample of {sampled} was drawn without replacement in {wave_count} waves, which were pooled: {waves}.',
     'Un échantillon aléatoire de {sampled} a été tiré sans remise en {wave_count} vagues, ensuite regroupées : '
     '{waves}.'),
(19, '{census?}It has every work that could be drawn, so no sampling error remains once all are coded.',
     '{census?}Il comprend tous les travaux qui pouvaient être tirés; une fois ceux-ci codés, il ne reste donc '
     'aucune erreur d''échantillonnage.'),
(20, 'It has every work that could be drawn from {whole_groups}, so no sampling error remains there once all '
     'are coded.',
     'Il comprend tous les travaux de {whole_groups} qui pouvaient être tirés; une fois ceux-ci codés, il n''y '
     'reste donc aucune erreur d''échantillonnage.'),
(21, 'An abstract was available for {abstracts} in the sample.',
     'Un résumé était disponible pour {abstracts} de l''échantillon.'),
(22, '{no_abstracts?}No abstract was available for any work in the sample.',
     '{no_abstracts?}Aucun résumé n''était disponible pour les travaux de l''échantillon.'),
(23, 'Verdicts came from {coders}; the audit''s forms show no machine label and no stratum.',
     'Les verdicts proviennent {coders}; les formulaires de l''audit ne montrent ni étiquette automatique ni '
     'strate.'),
(24, 'On the {units} that had two coders or more, agreement before adjudication was {observed}{coefficients}.',
     'Pour {units} ayant au moins deux codeurs, l''accord avant arbitrage était de {observed}{coefficients}.'),
(25, '{no_overlap?}No work had two coders, so their agreement is not known.',
     '{no_overlap?}Aucun travail n''a eu deux codeurs; leur accord est donc inconnu.'),
(26, 'Adjudication settled {adjudicated}.', 'L''arbitrage a tranché {adjudicated}.'),
(27, 'The estimates leave out {doubtful} that the coders could not judge or on which they still differ; the '
     'intervals allow for any verdict on those.',
     'Les estimations excluent {doubtful} que les codeurs n''ont pu juger ou dont le verdict reste partagé; les '
     'intervalles tiennent compte de tout verdict possible à leur sujet.'),
(28, 'The audit is not finished: the estimates leave out {pending} that nobody has coded yet.',
     'L''audit n''est pas terminé : les estimations excluent {pending} que personne n''a encore codé{pending_s}.'),
(29, '{shares?}Verdicts are weighted by the inverse of their stratum''s sampling fraction, and 95% confidence '
     'intervals (CI) for shares are Fay and Feuer''s gamma intervals, corrected for a finite population.',
     '{shares?}Les verdicts sont pondérés par l''inverse du taux de sondage de leur strate; les intervalles de '
     'confiance (IC) à 95 % des proportions sont les intervalles gamma de Fay et Feuer, corrigés pour une '
     'population finie.'),
(30, '{teachers?}Verdicts are weighted by the inverse of their stratum''s sampling fraction, and the 95% '
     'confidence interval (CI) is Fieller''s, corrected for continuity and for a finite population.',
     '{teachers?}Les verdicts sont pondérés par l''inverse du taux de sondage de leur strate; l''intervalle de '
     'confiance (IC) à 95 % est celui de Fieller, corrigé pour la continuité et pour une population finie.'),
(31, '{compares?}Those of contrasts between groups follow by the method of variance estimates recovery.',
     '{compares?}Ceux des contrastes entre groupes en découlent par la méthode MOVER (récupération des estimations '
     'de variance).'),
(32, '{precision?}Those for precision are beta intervals, which extend Clopper and Pearson''s to strata.',
     '{precision?}Ceux de la précision sont des intervalles bêta, qui étendent celui de Clopper et Pearson aux '
     'strates.'),
(33, 'The verdicts are taken as the truth, so no interval allows for a coder''s mistakes.',
     'Les verdicts sont tenus pour vrais; aucun intervalle ne tient donc compte des erreurs de codage.'),
(34, '{precision?}Where either model said yes, the estimated precision was {candidate_precision}.',
     '{precision?}Lorsqu''au moins un modèle avait répondu oui, la précision estimée était de '
     '{candidate_precision}.'),
(35, '{precision?}Where both models said yes, the estimated precision was {consensus_precision}.',
     '{precision?}Lorsque les deux modèles avaient répondu oui, la précision estimée était de '
     '{consensus_precision}.'),
(36, 'The estimated shares of the frame were: {label_shares}.',
     'Les proportions estimées dans la base étaient les suivantes : {label_shares}.'),
(37, 'The estimated prevalence in the frame was {prevalence}.',
     'La prévalence estimée dans la base était de {prevalence}.'),
(38, 'Codex''s label was right for an estimated {codex_accuracy} of the works, and Gemma''s for {gemma_accuracy}.',
     'L''étiquette de Codex était juste pour une part estimée à {codex_accuracy} des travaux, et celle de Gemma '
     'pour {gemma_accuracy}.'),
(39, '{teachers?}Codex''s accuracy minus Gemma''s was {accuracy_difference}.',
     '{teachers?}L''exactitude de Codex moins celle de Gemma était de {accuracy_difference}.'),
(40, '{no_estimate?}The verdicts do not yet give an estimate for the whole frame.',
     '{no_estimate?}Les verdicts ne permettent pas encore d''estimation pour l''ensemble de la base.'),
(41, 'By group, the prevalence was: {shares}.', 'Par groupe, la prévalence était la suivante : {shares}.'),
(42, 'By group, Codex''s accuracy minus Gemma''s was: {duels}.',
     'Par groupe, l''exactitude de Codex moins celle de Gemma était la suivante : {duels}.'),
(43, 'The difference from "{reference}" was: {differences}.',
     'L''écart par rapport à « {reference} » était le suivant : {differences}.'),
(44, '{many?}Each interval is 95% by itself, with no allowance for the number of comparisons.',
     '{many?}Chaque intervalle est à 95 % pris isolément, sans correction pour le nombre de comparaisons.'),
(45, 'For each unit of the number that begins the groups'' names, the least-squares trend was {trend}.',
     'Par unité du nombre qui ouvre le nom des groupes, la tendance des moindres carrés était de {trend}.'),
(46, '{machine?}The uncorrected figures count every work to which either model said yes.',
     '{machine?}Les valeurs non corrigées comptent tout travail auquel au moins un modèle a répondu oui.'),
(47, '{credit}', '{credit}')) AS sentences (place, en, fr);

-- A number with so many decimals, as the language writes it.
CREATE OR REPLACE FUNCTION metacan_store.decimal_words(number double precision, decimals integer, lang text)
RETURNS text LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT replace(replace(round(number::numeric, decimals)::text, '-', '−'),
                   '.', CASE lang WHEN 'en' THEN '.' ELSE ',' END);
$$;

-- A share in percent, or a difference of shares in points, with its interval and any uncorrected figure.  It has
-- as many decimals as the largest end of the interval needs for two digits.
CREATE OR REPLACE FUNCTION metacan_store.figure_words(estimate double precision, low double precision,
                                                      high double precision, machine double precision,
                                                      is_share boolean, lang text)
RETURNS text LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT format(CASE lang WHEN 'en' THEN '%s%s (CI %s to %s%s)' ELSE '%s%s (IC de %s à %s%s)' END,
                  metacan_store.decimal_words(100 * estimate, decimals, lang),
                  CASE lang WHEN 'en' THEN CASE WHEN is_share THEN '%' ELSE ' percentage points' END
                       ELSE CASE WHEN is_share THEN E'\xC2\xA0%' -- A no-break space.
                                 WHEN abs(100 * estimate) < 2 THEN ' point de pourcentage'
                                 ELSE ' points de pourcentage' END END,
                  metacan_store.decimal_words(100 * low, decimals, lang),
                  metacan_store.decimal_words(100 * high, decimals, lang),
                  CASE lang WHEN 'en' THEN '; uncorrected, ' ELSE '; sans correction, ' END
                      || metacan_store.decimal_words(100 * machine, decimals, lang))
    FROM nullif(100 * greatest(abs(low), abs(high)), 0) AS largest,
         CAST(least(greatest(1 - floor(log(largest)), 1), 6) AS integer) AS decimals
    WHERE estimate IS NOT NULL;
$$;

-- A name in the language's quotation marks.
CREATE OR REPLACE FUNCTION metacan_store.quoted_name(name text, lang text) RETURNS text
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT CASE lang WHEN 'en' THEN '"' || name || '"' ELSE '« ' || name || ' »' END;
$$;

-- The facts about an audit's question, frame and design.
CREATE OR REPLACE FUNCTION metacan_store.audit_design_facts(audited metacan_store.audits, lang text) RETURNS jsonb
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT jsonb_build_object(
        'name', audited.audit, 'cohort', audited.cohort, 'whole_store?', audited.cohort IS NULL,
        'release', audited.model_version, 'credit', metacan_store.credit_sentence(lang),
        'who_they_are', metacan_store.teachers_sentence(audited.model_version, lang),
        'question', asked.question, 'chosen', asked.chosen,
        'frame', metacan_store.count_of_works(strata.works, lang),
        'left_out', metacan_store.count_of_works(greatest(audited.cohort_works - strata.works, 0), lang),
        'group_count', cardinality(audited.group_names), 'groups', groups.words,
        'by_score?', audited.aim = 'prevalence' AND audited.group_names IS NULL,
        'by_neyman?', audited.aim = 'prevalence' AND audited.group_names IS NOT NULL,
        'by_votes?', coalesce(audited.aim = 'precision', true), 'by_label?', audited.aim = 'labels',
        'merged?', strata.are_merged, 'teachers?', audited.aim = 'teachers',
        'shares?', audited.aim IS DISTINCT FROM 'teachers', 'compares?', audited.candidates IS NOT NULL,
        'precision?', audited.aim = 'precision', 'abstains?', NOT audited.assessable, 'census?', strata.are_whole,
        'whole_groups', CASE WHEN NOT strata.are_whole THEN groups.whole END,
        'date', CASE WHEN audited.waves = 1 THEN waves.first_date END,
        'wave_count', nullif(audited.waves, 1), 'waves', waves.words)
    FROM (SELECT min(CASE lang WHEN 'en' THEN l.question_en ELSE l.question_fr END) FILTER (WHERE q.question = q.head),
                 string_agg(metacan_store.quoted_name(CASE lang WHEN 'en' THEN l.name_en ELSE l.name_fr END, lang),
                            CASE lang WHEN 'en' THEN ' or ' ELSE ' ou ' END ORDER BY l.ordinal)
                     FILTER (WHERE q.question <> q.head)
          FROM metacan_internal.audit_question(audited.head) AS q
          JOIN metacan.labels AS l ON l.head = q.head AND l.label = ANY (q.labels)) AS asked (question, chosen),
         (SELECT sum(stratum_size)::bigint, bool_or(stratum ~ ': rare_[a-z]+$'),
                 every(sampled = stratum_size OR metacan_store.is_agreement(stratum))
          FROM metacan_store.audit_strata WHERE audit_id = audited.audit_id) AS strata (works, are_merged, are_whole),
         (SELECT string_agg(format('%s (%s)', metacan_store.quoted_name(g.name, lang),
                                   coalesce(metacan_store.count_of_works(s.works, lang),
                                            CASE lang WHEN 'en' THEN 'empty' ELSE 'vide' END)), ', ' ORDER BY g.number),
                 string_agg(metacan_store.quoted_name(g.name, lang), ', ' ORDER BY g.number) FILTER (WHERE s.is_whole)
          FROM unnest(audited.group_names) WITH ORDINALITY AS g (name, number),
               LATERAL (SELECT sum(stratum_size)::bigint,
                               every(sampled = stratum_size OR metacan_store.is_agreement(stratum))
                        FROM metacan_store.audit_strata
                        WHERE audit_id = audited.audit_id AND group_name = g.name) AS s (works, is_whole))
             AS groups (words, whole),
         (SELECT min(day), string_agg(format(CASE lang WHEN 'en' THEN '%s on %s' ELSE '%s le %s' END,
                                             metacan_store.count_of_works(w.works, lang), day), ', ' ORDER BY w.wave)
          FROM metacan_store.audit_waves AS w, to_char(w.drawn_at AT TIME ZONE 'UTC', 'YYYY-MM-DD') AS day
          WHERE w.audit_id = audited.audit_id) AS waves (first_date, words);
$$;

-- The facts about an audit's sample and how it was coded.
CREATE OR REPLACE FUNCTION metacan_store.audit_coding_facts(audited metacan_store.audits, lang text) RETURNS jsonb
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT jsonb_build_object(
        'synthetic?', w.is_synthetic, 'sampled', metacan_store.count_of_works(p.sampled, lang),
        'abstracts', metacan_store.count_of_works(w.abstracts, lang), 'no_abstracts?', w.abstracts = 0,
        'coders', CASE WHEN p.coders = 1 THEN CASE lang WHEN 'en' THEN 'one coder' ELSE 'd''un seul codeur' END
                       WHEN p.coders > 1 THEN format(CASE lang WHEN 'en' THEN '%s coders' ELSE 'de %s codeurs' END,
                                                     p.coders) END,
        'units', metacan_store.count_of_works(p.units, lang), 'no_overlap?', p.coders > 0 AND coalesce(p.units, 0) = 0,
        'observed', metacan_store.decimal_words(100 * p.observed, 1, lang)
                    || CASE lang WHEN 'en' THEN '%' ELSE E'\xC2\xA0%' END,
        'coefficients', coalesce(
            CASE lang WHEN 'en' THEN ' (Krippendorff''s alpha ' ELSE ' (alpha de Krippendorff : ' END
            || metacan_store.decimal_words(p.krippendorff_alpha, 2, lang)
            || CASE lang WHEN 'en' THEN ', Gwet''s AC1 ' ELSE '; AC1 de Gwet : ' END
            || metacan_store.decimal_words(p.ac1, 2, lang) || ')', ''),
        'adjudicated', metacan_store.count_of_works(p.adjudicated, lang),
        'doubtful', metacan_store.count_of_works(p.unresolved + p.split, lang),
        'pending', metacan_store.count_of_works(p.pending, lang), 'pending_s', CASE p.pending WHEN 1 THEN '' ELSE 's' END)
    FROM metacan.audit_progress AS p,
         (SELECT count(abstract), bool_or(metacan_store.is_synthetic(title, doi))
          FROM metacan_store.audit_works WHERE audit_id = audited.audit_id) AS w (abstracts, is_synthetic)
    WHERE p.audit = audited.audit;
$$;

-- The main results.  Those of the groups or labels are given all or not at all, so that none is picked for
-- how it looks.
-- A whole one-label head has too many for a paragraph.
CREATE OR REPLACE FUNCTION metacan_store.audit_result_facts(audited metacan_store.audits, lang text) RETURNS jsonb
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    WITH overall AS (
        SELECT f.measure, f.label, f.estimate, f.ordinality,
               metacan_store.figure_words(f.estimate, f.low, f.high, NULL, f.measure <> 'accuracy_difference', lang)
                   AS words
        FROM metacan_store.audit_figures(audited, NULL) WITH ORDINALITY AS f
        WHERE f.measure IN ('prevalence', 'share', 'codex_accuracy', 'gemma_accuracy')
           OR f.measure IN ('candidate_precision', 'consensus_precision') AND audited.aim = 'precision'
           OR f.measure = 'accuracy_difference' AND audited.aim = 'teachers'
    ), listed (measure, name, estimate, ordinality, words) AS (
        SELECT f.measure, f.group_name, f.estimate, f.ordinality,
               metacan_store.figure_words(f.estimate, f.low, f.high, f.machine_estimate, f.measure = 'share', lang)
        FROM metacan_store.audit_comparison(audited, 1) WITH ORDINALITY AS f
        WHERE audited.aim IN ('prevalence', 'precision') AND audited.candidates IS NOT NULL
        UNION ALL
        SELECT 'duel', f.subgroup, f.estimate, f.ordinality,
               metacan_store.figure_words(f.estimate, f.low, f.high, NULL, false, lang)
        FROM metacan_store.audit_figures(audited, 'group') WITH ORDINALITY AS f
        WHERE audited.aim = 'teachers' AND audited.group_names IS NOT NULL
        UNION ALL
        SELECT 'label', CASE lang WHEN 'en' THEN l.name_en ELSE l.name_fr END, o.estimate, o.ordinality, o.words
        FROM overall AS o JOIN metacan.labels AS l ON (l.head, l.label) = (audited.head, o.label)
    ), lists AS (
        SELECT measure, count(*) AS items,
               string_agg(concat(metacan_store.quoted_name(name, lang) || ', ',
                                 coalesce(words, CASE lang WHEN 'en' THEN 'no estimate' ELSE 'aucune estimation' END)),
                          '; ' ORDER BY ordinality) AS words
        FROM listed GROUP BY measure HAVING count(estimate) > 0
    )
    SELECT (SELECT jsonb_object_agg(measure, words)
                   || jsonb_build_object('no_estimate?', count(words) FILTER (WHERE measure !~ 'precision') = 0)
            FROM overall WHERE label IS NULL)
           || (SELECT jsonb_build_object(
                   'shares', min(words) FILTER (WHERE measure = 'share'), 'reference', audited.group_names[1],
                   'differences', min(words) FILTER (WHERE measure = 'difference'),
                   'many?', bool_or(measure = 'difference' AND items > 1),
                   'trend', min(words) FILTER (WHERE measure = 'trend'), 'machine?', bool_or(measure = 'share'),
                   'duels', min(words) FILTER (WHERE measure = 'duel'),
                   'label_shares', min(words) FILTER (WHERE measure = 'label'))
               FROM lists);
$$;

CREATE OR REPLACE FUNCTION metacan.describe_audit(name text, lang text DEFAULT 'en') RETURNS text
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    audited metacan_store.audits;
BEGIN
    PERFORM metacan_store.check_caller('metacan.describe_audit');
    lang := metacan_store.language_of(lang);
    audited := metacan_store.named_audit(name);
    RETURN metacan_store.paragraph(
        ARRAY(SELECT CASE lang WHEN 'en' THEN s.en ELSE s.fr END FROM metacan_store.audit_sentences AS s
              ORDER BY s.place),
        metacan_store.audit_design_facts(audited, lang) || metacan_store.audit_coding_facts(audited, lang)
            || metacan_store.audit_result_facts(audited, lang));
END
$$;
COMMENT ON FUNCTION metacan.describe_audit IS
    'a methods paragraph about an audit, with its main result, in English (en) or French (fr)';

CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE', 'metacan.describe_audit');
