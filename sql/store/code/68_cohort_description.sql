-- The methods paragraph of a cohort.

-- Its sentences, in order and in both languages.  Each names its facts in braces, and is left out if one of
-- them is NULL.  A fact in braces that ends in "?" only decides whether the sentence appears.
CREATE OR REPLACE VIEW metacan_store.cohort_sentences AS SELECT * FROM (VALUES
(1, '{synthetic?}This cohort holds synthetic records, which describe no real research.',
    '{synthetic?}Cette cohorte contient des notices synthétiques, qui ne décrivent aucune recherche réelle.'),
(2, 'The cohort "{name}" comprises {works} from MétaCan, a frame of Canadian research, and was saved on {date}.',
    'La cohorte « {name} » comprend {works} de MétaCan, une base de sondage de la recherche canadienne, '
    'et a été enregistrée le {date}.'),
(3, 'It was saved with the note "{note}".', 'Elle est accompagnée de la note « {note} ».'),
(4, 'It was selected by the statement: {statement}.', 'Elle a été sélectionnée par l''instruction : {statement}.'),
(5, '{long_definition?}Its definition, which is too long to quote, is in the view metacan.cohorts.',
    '{long_definition?}Sa définition, trop longue pour être citée, figure dans la vue metacan.cohorts.'),
(6, 'It was retrieved from the MétaCan site with the filters {filters}.',
    'Elle a été obtenue sur le site de MétaCan avec les filtres {filters}.'),
(7, '{complete?}It is complete, by the total that the site reported.',
    '{complete?}Elle est complète, d''après le total indiqué par le site.'),
(8, 'It is incomplete: the site reported {short_of} for this query, and those that are missing are not a random '
    'sample.',
    'Elle est incomplète : le site indiquait {short_of} pour cette requête, et les absents ne forment pas un '
    'échantillon aléatoire.'),
(9, '{total_unknown?}The site gave no exact total, so it may be incomplete.',
    '{total_unknown?}Le site n''a pas indiqué de total exact; elle peut donc être incomplète.'),
(10, '{predicted?}Its labels are the predictions of release {release}, from two models named Codex and Gemma.',
     '{predicted?}Ses étiquettes sont les prédictions de la version {release}, issues de deux modèles nommés '
     'Codex et Gemma.'),
(11, '{live_release?}In this release, "Codex" is a SPECTER2 model distilled from Codex''s labels of 10,348 works '
     'and cut to a quota, while Gemma read the title alone: they are unlike instruments, not two equal judges.',
     '{live_release?}Dans cette version, « Codex » est un modèle SPECTER2 distillé à partir des étiquettes '
     'attribuées par Codex à 10 348 travaux, puis soumis à un quota, tandis que Gemma n''a lu que le titre : ce '
     'sont des instruments dissemblables, et non deux juges équivalents.'),
(12, '{predicted?}A category is a candidate if either model assigned it, and a consensus if both did.',
     '{predicted?}Une catégorie est candidate si au moins un modèle l''a attribuée, et consensuelle si les deux '
     'l''ont fait.'),
(13, 'No consensus can exist for the categories on which Codex abstains ({abstained}); an abstention is not a no.',
     'Aucun consensus n''est possible pour les catégories sur lesquelles Codex s''abstient ({abstained}); une '
     'abstention n''est pas un non.'),
(14, 'Codex abstained on every yes/no question for {uncovered}.',
     'Codex s''est abstenu sur toutes les questions binaires pour {uncovered}.'),
(15, '{unknown_release?}The rules of this release are not known, so an abstention cannot be told from a no.',
     '{unknown_release?}Les règles de cette version sont inconnues; on ne peut donc distinguer une abstention '
     'd''un non.'),
(16, '{unvalidated?}These are machine labels that no person has validated.',
     '{unvalidated?}Ces étiquettes sont automatiques et n''ont fait l''objet d''aucune validation humaine.'),
(17, 'These are machine labels, whose published status is "{statuses}".',
     'Ces étiquettes sont automatiques, et leur statut publié est « {statuses} ».'),
(18, '{predicted?}A count of them is not a prevalence, and agreement between the models is not accuracy.',
     '{predicted?}Leur décompte n''est pas une prévalence, et l''accord entre les modèles ne mesure pas '
     'l''exactitude.'),
(19, 'The figures leave out {unpredicted} without a prediction.',
     'Les résultats excluent {unpredicted} sans prédiction.'),
(20, 'The SHA-256 fingerprint of the cohort''s content is {fingerprint}.',
     'L''empreinte SHA-256 du contenu de la cohorte est {fingerprint}.'),
(21, 'The stored data no longer match that fingerprint, because of changes to {changed} since it was taken.',
     'Les données conservées ne correspondent plus à cette empreinte, en raison de changements ultérieurs '
     'touchant {changed}.'),
(22, 'MétaCan is by Ahmad Sofi-Mahmudi (2026, CC BY 4.0, github.com/choxos/MetaCan), with work metadata from '
     'OpenAlex (CC0).',
     'MétaCan a été créé par Ahmad Sofi-Mahmudi (2026, CC BY 4.0, github.com/choxos/MetaCan); ses métadonnées '
     'proviennent d''OpenAlex (CC0).'),
(23, 'Citation: {citation}', 'Référence : {citation}')) AS sentences (place, en, fr);

-- A number of works in words, or NULL for none.  to_char()'s own separator would follow the server's locale.
CREATE OR REPLACE FUNCTION metacan_store.count_of_works(works bigint, lang text) RETURNS text
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT replace(to_char(nullif(works, 0), 'FM999,999,999,999,999,999'), ',',
                   CASE lang WHEN 'en' THEN ',' ELSE E'\xC2\xA0' END) -- A no-break space.
           || CASE WHEN lang = 'en' AND works = 1 THEN ' work' WHEN lang = 'en' THEN ' works'
                   WHEN works = 1 THEN ' travail' ELSE ' travaux' END;
$$;

-- This is how metacan-generate marks its works.
CREATE OR REPLACE FUNCTION metacan_store.is_synthetic(title text, doi text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT pg_catalog.starts_with(title, '[synthetic]') OR pg_catalog.starts_with(doi, '10.5555/synthetic.');
$$;

-- The facts that the sentences name.
CREATE OR REPLACE FUNCTION metacan_store.cohort_facts(name text, lang text) RETURNS jsonb
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    id CONSTANT uuid := (metacan_store.named_cohort(name)).cohort_id;
    from_site CONSTANT boolean := name ^@ 'q/';
    longest_quotation CONSTANT integer := 1000;
    c record;
    labels record;
    quotation text;
BEGIN
    SELECT * INTO c FROM metacan.cohorts WHERE cohort = name;
    SELECT count(*) AS works, count(*) FILTER (WHERE metacan_internal.is_uncovered(prediction)) AS uncovered,
           array_to_string((array_agg(DISTINCT prediction_status COLLATE "C"))[:10], '; ') AS statuses
    INTO labels FROM metacan_store.cohort_predictions WHERE cohort_id = id;
    IF length(c.definition) <= longest_quotation THEN
        quotation := regexp_replace(rtrim(c.definition, ';'), ' *[\n\r][\n\r\t ]*', ' ', 'g');
    END IF;

    RETURN jsonb_build_object(
        'name', name, 'note', nullif(c.note, ''), 'release', c.model_version, 'fingerprint', c.fingerprint,
        'citation', c.citation, 'date', to_char(c.saved_at AT TIME ZONE 'UTC', 'YYYY-MM-DD'),
        'works', coalesce(metacan_store.count_of_works(c.works, lang),
                          CASE lang WHEN 'en' THEN '0 works' ELSE '0 travail' END),
        CASE WHEN from_site THEN 'filters' ELSE 'statement' END, quotation,
        'long_definition?', length(c.definition) > longest_quotation,
        'complete?', c.is_complete, 'total_unknown?', from_site AND c.source_total IS NULL,
        'short_of', CASE WHEN NOT c.is_complete THEN metacan_store.count_of_works(c.source_total, lang) END,
        'predicted?', labels.works > 0,
        'unpredicted', metacan_store.count_of_works(c.works - labels.works, lang),
        'uncovered', metacan_store.count_of_works(labels.uncovered, lang),
        'changed', metacan_store.count_of_works((SELECT count(*) FROM metacan.verify_cohort(name)), lang),
        'unvalidated?', labels.statuses = 'machine_predicted_unvalidated',
        'statuses', nullif(labels.statuses, 'machine_predicted_unvalidated'),
        'live_release?', labels.works > 0 AND c.model_version = 'metacan-v3-hybrid-931329e0061c',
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
DECLARE
    language CONSTANT text := substring(lower(lang COLLATE "C") FROM '^(en|fr)(?:[-_][a-z]+)?$');
    facts jsonb;
BEGIN
    IF language IS NULL THEN
        RAISE EXCEPTION 'unknown language "%"', lang
            USING ERRCODE = 'invalid_parameter_value', HINT = 'The languages are en and fr.';
    END IF;
    facts := metacan_store.cohort_facts(name, language);

    -- A sentence is cut into pieces once, so that braces in a user's text are never taken for a fact.
    RETURN (
        SELECT string_agg(sentence, ' ' ORDER BY place)
        FROM (SELECT place, string_agg(words, '' ORDER BY position) AS sentence
              FROM metacan_store.cohort_sentences,
                   regexp_matches(CASE language WHEN 'en' THEN en ELSE fr END, '([^{]+)|[{]([^}]+)[}]', 'g')
                       WITH ORDINALITY AS pieces (piece, position),
                   coalesce(piece[1], CASE WHEN right(piece[2], 1) <> '?' THEN facts ->> piece[2]
                                           WHEN facts -> piece[2] = 'true' THEN '' END) AS words
              GROUP BY place HAVING every(words IS NOT NULL)) AS sentences);
END
$$;
COMMENT ON FUNCTION metacan.describe_cohort IS
    'a methods paragraph about a cohort, in English (en) or French (fr)';

CALL metacan_store.allow('reader', 'EXECUTE', 'ROUTINE', 'metacan.describe_cohort');
