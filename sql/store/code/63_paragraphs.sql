-- What the methods paragraphs of cohorts, audits and exports share.

CREATE OR REPLACE FUNCTION metacan_store.language_of(lang text) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    language CONSTANT text := substring(lower(lang COLLATE "C") FROM '^(en|fr)(?:[-_][a-z]+)?$');
BEGIN
    IF language IS NULL THEN
        RAISE EXCEPTION 'unknown language "%"', lang
            USING ERRCODE = 'invalid_parameter_value', HINT = 'The languages are en and fr.';
    END IF;
    RETURN language;
END
$$;

-- Fills in sentences and joins them.  Each names its facts in braces, and is left out if one of them is
-- NULL.  A fact whose name ends in "?" only decides whether the sentence appears.  A sentence is cut into
-- pieces once, so that braces in a user's text are never taken for a fact.
CREATE OR REPLACE FUNCTION metacan_store.paragraph(sentences text[], facts jsonb) RETURNS text
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT string_agg(sentence, ' ' ORDER BY place)
    FROM (SELECT place, string_agg(words, '' ORDER BY position) AS sentence
          FROM unnest(sentences) WITH ORDINALITY AS templates (template, place),
               regexp_matches(template, '([^{]+)|[{]([^}]+)[}]', 'g') WITH ORDINALITY AS pieces (piece, position),
               coalesce(piece[1], CASE WHEN right(piece[2], 1) <> '?' THEN facts ->> piece[2]
                                       WHEN facts -> piece[2] = 'true' THEN '' END) AS words
          GROUP BY place HAVING every(words IS NOT NULL)) AS filled;
$$;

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

-- Who the teachers of a release are, and what each read.  It is NULL where the publisher has not said.
CREATE OR REPLACE FUNCTION metacan_store.teachers_sentence(model_version text, lang text) RETURNS text
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT CASE lang WHEN 'en' THEN
        'In this release, "Codex" is a SPECTER2 model that was distilled from Codex''s labels of 10,348 works and '
        'cut to a quota; it read the title, abstract and venue. Gemma read no abstract: it saw the title, year, '
        'language, type, venue, topic and field. They are unlike instruments, not two equal judges.'
    ELSE
        'Dans cette version, « Codex » est un modèle SPECTER2 distillé à partir des étiquettes attribuées par '
        'Codex à 10 348 travaux, puis soumis à un quota; il a lu le titre, le résumé et le lieu de publication. '
        'Gemma n''a lu aucun résumé : il a vu le titre, l''année, la langue, le type, le lieu de publication, le '
        'sujet et la discipline. Ce sont des instruments dissemblables, et non deux juges équivalents.' END
    WHERE model_version = 'metacan-v3-hybrid-931329e0061c';
$$;

CREATE OR REPLACE FUNCTION metacan_store.credit_sentence(lang text) RETURNS text
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT format(CASE lang WHEN 'en' THEN
        'MétaCan is by Ahmad Sofi-Mahmudi (%s), with work metadata from the OpenAlex snapshot of %s (CC0).'
    ELSE
        'MétaCan a été créé par Ahmad Sofi-Mahmudi (%s); ses métadonnées proviennent de l''instantané '
        'd''OpenAlex du %s (CC0).' END,
        '2026, CC BY 4.0, github.com/choxos/MetaCan', metacan_internal.openalex_snapshot());
$$;
