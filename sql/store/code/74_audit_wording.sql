-- What a form or a sheet asks, in both languages.

CREATE OR REPLACE FUNCTION metacan_store.form_wording(asked text, OUT question json, OUT is_yes_no boolean,
                                                      OUT labels json, OUT other_labels json)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT json_build_object('en', min(l.question_en), 'fr', min(l.question_fr)), count(*) = 1,
           json_agg(json_build_object(
               'label', l.label,
               'name', json_build_object('en', l.name_en, 'fr', l.name_fr),
               'definition', json_build_object('en', l.definition_en, 'fr', l.definition_fr)) ORDER BY l.ordinal),
           '[]'::json
    FROM metacan.labels AS l
    WHERE l.head = asked;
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
