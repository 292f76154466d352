-- The methods paragraph of a cohort.

-- Its sentences, in order and in both languages, as paragraph() takes them.
CREATE OR REPLACE VIEW metacan_store.cohort_sentences AS SELECT * FROM (VALUES
(1, '{synthetic?}This cohort holds synthetic records, which describe no real research.',
    '{synthetic?}Cette cohorte contient des notices synthétiques, qui ne décrivent aucune recherche réelle.'),
(2, 'The cohort "{name}" comprises {works} from MétaCan, a frame of Canadian research, and was saved on {date}.',
    'La cohorte « {name} » comprend {works} de MétaCan, une base de sondage de la recherche canadienne, '
    'et a été enregistrée le {date}.'),
(3, 'It was saved with the note "{note}".', 'Elle est accompagnée de la note « {note} ».'),
(4, 'Its groups are {groups}.', 'Ses groupes sont {groups}.'),
(5, 'It was selected by the statement: {statement}.', 'Elle a été sélectionnée par l''instruction : {statement}.'),
(6, '{long_definition?}Its definition, which is too long to quote, is in the view metacan.cohorts.',
    '{long_definition?}Sa définition, trop longue pour être citée, figure dans la vue metacan.cohorts.'),
(7, 'It was retrieved from the MétaCan site with the filters {filters}.',
    'Elle a été obtenue sur le site de MétaCan avec les filtres {filters}.'),
(8, '{complete?}It is complete, by the total that the site reported.',
    '{complete?}Elle est complète, d''après le total indiqué par le site.'),
(9, 'It is incomplete: the site reported {short_of} for this query, and those that are missing are not a random '
    'sample.',
     'Elle est incomplète : le site indiquait {short_of} pour cette requête, et les absents ne forment pas un '
    'échantillon aléatoire.'),
(10, 'The site reported only {beyond} for this query, so the cohort has some that the site no longer lists.',
    'Le site n''indiquait que {beyond} pour cette requête; la cohorte en contient donc qu''il ne répertorie plus.'),
(11, '{total_unknown?}The site gave no exact total, so it may be incomplete.',
    '{total_unknown?}Le site n''a pas indiqué de total exact; elle peut donc être incomplète.'),
(12, '{predicted?}Its labels are the predictions of release {release}, from two models named Codex and Gemma.',
     '{predicted?}Ses étiquettes sont les prédictions de la version {release}, issues de deux modèles nommés '
     'Codex et Gemma.'),
(13, '{predicted?}{teachers}', '{predicted?}{teachers}'),
(14, '{predicted?}A category is a candidate if either model assigned it, and a consensus if both did.',
     '{predicted?}Une catégorie est candidate si au moins un modèle l''a attribuée, et consensuelle si les deux '
     'l''ont fait.'),
(15, 'No consensus can exist for the categories on which Codex abstains ({abstained}); an abstention is not a no.',
     'Aucun consensus n''est possible pour les catégories sur lesquelles Codex s''abstient ({abstained}); une '
     'abstention n''est pas un non.'),
(16, 'Codex abstained on every yes/no question for {uncovered}.',
     'Codex s''est abstenu sur toutes les questions binaires pour {uncovered}.'),
(17, '{unknown_release?}The rules of this release are not known, so an abstention cannot be told from a no.',
     '{unknown_release?}Les règles de cette version sont inconnues; on ne peut donc distinguer une abstention '
     'd''un non.'),
(18, '{unvalidated?}{unaudited?}These are machine labels that no person has validated.',
     '{unvalidated?}{unaudited?}Ces étiquettes sont automatiques et n''ont fait l''objet d''aucune validation '
     'humaine.'),
(19, '{unvalidated?}{audited?}These are machine labels, which were published without validation.',
     '{unvalidated?}{audited?}Ces étiquettes sont automatiques et ont été publiées sans validation.'),
(20, 'These are machine labels, whose published status is "{statuses}".',
     'Ces étiquettes sont automatiques, et leur statut publié est « {statuses} ».'),
(21, '{predicted?}A count of them is not a prevalence, and agreement between the models is not accuracy.',
     '{predicted?}Leur décompte n''est pas une prévalence, et l''accord entre les modèles ne mesure pas '
     'l''exactitude.'),
(22, 'A sample of the cohort has been audited, which checks the audited labels and no others: '
     '{audits}.',
     'Un échantillon de la cohorte a fait l''objet d''un audit, qui porte sur les seules étiquettes '
     'vérifiées : {audits}.'),
(23, 'The figures leave out {unpredicted} without a prediction.',
     'Les résultats excluent {unpredicted} sans prédiction.'),
(24, 'The SHA-256 fingerprint of the cohort''s content is {fingerprint}.',
     'L''empreinte SHA-256 du contenu de la cohorte est {fingerprint}.'),
(25, 'The stored data no longer match that fingerprint, because of changes to {changed} since it was taken.',
     'Les données conservées ne correspondent plus à cette empreinte, en raison de changements ultérieurs '
     'touchant {changed}.'),
(26, '{credit}', '{credit}'),
(27, 'Citation: {citation}', 'Référence : {citation}'),
(28, 'Its permalink, {permalink}, works only once someone has sent a POST request to {registration}.',
     'Son lien permanent, {permalink}, ne fonctionne qu''après l''envoi d''une requête POST à {registration}.')
) AS sentences (place, en, fr);

-- The finished audits of a cohort in words, or NULL.  One that was drawn before the cohort was saved is of
-- other works, which had this name then.
CREATE OR REPLACE FUNCTION metacan_store.finished_audits(saved metacan_store.cohorts, lang text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN (SELECT string_agg(format(CASE lang WHEN 'en' THEN '"%s" (%s, on %s)' ELSE '« %s » (%s, sur %s)' END,
                                     audit, metacan_store.count_of_works(sampled, lang), head),
                              ', ' ORDER BY drawn_at, audit COLLATE "C")
            FROM metacan.audit_progress
            WHERE cohort = saved.cohort AND drawn_at >= saved.saved_at AND decided > 0 AND pending + split = 0);
END
$$;

-- The facts that the sentences name.
CREATE OR REPLACE FUNCTION metacan_store.cohort_facts(name text, lang text) RETURNS jsonb
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    saved CONSTANT metacan_store.cohorts := metacan_store.named_cohort(name);
    audits CONSTANT text := metacan_store.finished_audits(saved, lang);
    from_site CONSTANT boolean := name ^@ 'q/';
    longest_quotation CONSTANT integer := 1000;
    c record;
    labels record;
    quotation text;
BEGIN
    -- The definition must come from the public view, which hides it from those who may not see it.
    SELECT * INTO c FROM metacan.cohorts WHERE cohort = name;
    SELECT count(*) AS works, count(*) FILTER (WHERE metacan_internal.is_uncovered(prediction)) AS uncovered,
           array_to_string((array_agg(DISTINCT prediction_status COLLATE "C"))[:10], '; ') AS statuses
    INTO labels FROM metacan_store.cohort_predictions WHERE cohort_id = saved.cohort_id;

    -- Lines are joined, unless a comment would then swallow the rest of the statement.
    IF length(c.definition) <= longest_quotation THEN
        quotation := regexp_replace(rtrim(c.definition, ';'), ' *[\n\r][\n\r\t ]*',
                                    CASE WHEN strpos(c.definition, '--') > 0 THEN E'\n' ELSE ' ' END, 'g');
    END IF;

    RETURN jsonb_build_object(
        'name', name, 'note', nullif(c.note, ''), 'release', c.model_version, 'fingerprint', c.fingerprint,
        'date', to_char(c.saved_at AT TIME ZONE 'UTC', 'YYYY-MM-DD'), 'credit', metacan_store.credit_sentence(lang),
        'citation', CASE WHEN from_site THEN metacan_store.site_citation(name, c.works, c.source_total, c.saved_at) END,
        'permalink', saved.permalink, 'registration', metacan_store.permalink_request(saved.permalink, c.definition),
        'works', coalesce(metacan_store.count_of_works(c.works, lang),
                          CASE lang WHEN 'en' THEN '0 works' ELSE '0 travail' END),
        'groups', (SELECT string_agg(format(CASE lang WHEN 'en' THEN '"%s" (%s)' ELSE '« %s » (%s)' END, group_name,
                                            metacan_store.count_of_works(works, lang)),
                                     ', ' ORDER BY position, group_name COLLATE "C")
                   FROM metacan.cohort_groups WHERE cohort = name),
        CASE WHEN from_site THEN 'filters' ELSE 'statement' END, quotation,
        'long_definition?', length(c.definition) > longest_quotation,
        'complete?', c.works = c.source_total, 'total_unknown?', from_site AND c.source_total IS NULL,
        'short_of', CASE WHEN NOT c.is_complete THEN metacan_store.count_of_works(c.source_total, lang) END,
        'beyond', CASE WHEN c.works > c.source_total THEN metacan_store.count_of_works(c.source_total, lang) END,
        'predicted?', labels.works > 0,
        'unpredicted', metacan_store.count_of_works(c.works - labels.works, lang),
        'uncovered', metacan_store.count_of_works(labels.uncovered, lang),
        'changed', metacan_store.count_of_works((SELECT count(*) FROM metacan_store.changed_members(saved)), lang),
        'audits', audits, 'audited?', audits IS NOT NULL, 'unaudited?', audits IS NULL,
        'unvalidated?', labels.statuses = 'machine_predicted_unvalidated',
        'statuses', nullif(labels.statuses, 'machine_predicted_unvalidated'),
        'teachers', metacan_store.teachers_sentence(c.model_version, lang),
        'unknown_release?', labels.works > 0 AND c.model_version NOT IN (SELECT model_version FROM metacan.releases),
        'abstained', (SELECT string_agg(CASE lang WHEN 'en' THEN l.name_en ELSE l.name_fr END, ', ' ORDER BY l.ordinal)
                      FROM metacan.labels AS l JOIN metacan.releases AS r USING (head)
                      WHERE r.model_version = c.model_version AND NOT r.assessable AND labels.works > 0),
        'synthetic?', EXISTS (SELECT FROM metacan.cohort_works
                              WHERE cohort = name AND metacan_store.is_synthetic(title, doi)));
END
$$;

CREATE OR REPLACE FUNCTION metacan.describe_cohort(name text, lang text DEFAULT 'en') RETURNS text
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM metacan_store.check_caller('metacan.describe_cohort');
    lang := metacan_store.language_of(lang);
    RETURN metacan_store.paragraph(
        ARRAY(SELECT CASE lang WHEN 'en' THEN en ELSE fr END FROM metacan_store.cohort_sentences ORDER BY place),
        metacan_store.cohort_facts(name, lang));
END
$$;
COMMENT ON FUNCTION metacan.describe_cohort IS
    'a methods paragraph about a cohort, in English (en) or French (fr)';

CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE', 'metacan.describe_cohort');
