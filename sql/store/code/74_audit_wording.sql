-- What a form or a sheet asks, in both languages.

-- Some names as alternatives: “A”, “B” or “C”.
CREATE OR REPLACE FUNCTION metacan_store.either_of(names text[], quoted text, conjunction text) RETURNS text
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT string_agg(CASE place WHEN 1 THEN '' WHEN cardinality(names) THEN ' ' || conjunction || ' ' ELSE ', ' END
                      || format(quoted, name), '' ORDER BY place)
    FROM unnest(names) WITH ORDINALITY AS n (name, place);
$$;

-- The question of an audit, and the labels that it is about.  Where some labels of a head were chosen, the question
-- is whether a work has any of them, and the head's other labels show what a "no" means.
CREATE OR REPLACE FUNCTION metacan_store.form_wording(asked text, OUT question json, OUT is_yes_no boolean,
                                                      OUT labels json, OUT other_labels json)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT CASE WHEN q.question = q.head THEN json_build_object('en', h.question_en, 'fr', h.question_fr)
                ELSE json_build_object(
                    'en', format('Is %s %s?', s.subject_en, metacan_store.either_of(h.names_en, '“%s”', 'or')),
                    'fr', format(E'%s est-il %s\xC2\xA0?', s.subject_fr,
                                 metacan_store.either_of(h.names_fr, E'«\xC2\xA0%s\xC2\xA0»', 'ou'))) END,
           q.is_yes_no, h.labels, coalesce(h.other_labels, '[]')
    FROM metacan_internal.audit_question(asked) AS q
    LEFT JOIN (VALUES ('domain', 'the aspect of research that this work studies',
                                 'L’aspect de la recherche qu’étudie ce travail'),
                      ('study_design', 'this work’s study design', 'Le devis de ce travail'),
                      ('genre', 'this work’s genre', 'Le genre de ce travail')) AS s (head, subject_en, subject_fr)
        USING (head),
         LATERAL (SELECT min(l.question_en) AS question_en, min(l.question_fr) AS question_fr,
                         array_agg(l.name_en ORDER BY l.ordinal) FILTER (WHERE l.is_asked) AS names_en,
                         array_agg(l.name_fr ORDER BY l.ordinal) FILTER (WHERE l.is_asked) AS names_fr,
                         json_agg(l.described ORDER BY l.ordinal) FILTER (WHERE l.is_asked) AS labels,
                         json_agg(l.described ORDER BY l.ordinal) FILTER (WHERE NOT l.is_asked) AS other_labels
                  FROM (SELECT l.*, l.label = ANY (q.labels) AS is_asked,
                               json_build_object(
                                   'label', l.label, 'name', json_build_object('en', l.name_en, 'fr', l.name_fr),
                                   'definition', json_build_object('en', l.definition_en, 'fr', l.definition_fr))
                                   AS described
                        FROM metacan.labels AS l WHERE l.head = q.head) AS l) AS h;
$$;

-- The verdicts that a coder can give, in order, with their names.
CREATE OR REPLACE FUNCTION metacan_store.verdict_names(asked text)
RETURNS TABLE (place bigint, verdict text, name json)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT c.place, c.choice ->> 'label', c.choice -> 'name'
    FROM metacan_store.form_wording(asked) AS h,
         json_array_elements(CASE WHEN h.is_yes_no THEN '[{"label": "yes", "name": {"en": "Yes", "fr": "Oui"}},
                                                          {"label": "no", "name": {"en": "No", "fr": "Non"}}]'
                                  ELSE h.labels END) WITH ORDINALITY AS c (choice, place)
    UNION ALL
    SELECT NULL, 'unresolved', '{"en": "Cannot judge", "fr": "Impossible de juger"}';
$$;
