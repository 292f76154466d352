-- Brings what version 2 stored as it came into the form in which the reader now stores it.  Each
-- statement writes only the works that it changes.

-- These gain an argument for a dry run.
SELECT metacan_internal.retire('merge_records', 'merge_staged', 'settle_envelopes');

-- A DOI is bare and in small letters.  Text that is no DOI stays as it is.
UPDATE metacan_store.works SET doi = metacan_internal.normal_doi(doi)
WHERE doi <> metacan_internal.normal_doi(doi);

-- A language's code is in small letters, without blanks around it.
UPDATE metacan_store.works SET lang = nullif(lower(btrim(lang, E' \t\xC2\xA0\xEF\xBB\xBF') COLLATE "C"), '')
WHERE lang <> lower(btrim(lang, E' \t\xC2\xA0\xEF\xBB\xBF') COLLATE "C") COLLATE "default";

-- An empty route is false, unless all four are.  Bits 2 to 5 of the mask say that a record gave them.
UPDATE metacan_store.works
SET ca_aff = coalesce(ca_aff, CASE WHEN supplied & 4 <> 0 THEN false END),
    ca_fund = coalesce(ca_fund, CASE WHEN supplied & 8 <> 0 THEN false END),
    ca_venue = coalesce(ca_venue, CASE WHEN supplied & 16 <> 0 THEN false END),
    about_ca = coalesce(about_ca, CASE WHEN supplied & 32 <> 0 THEN false END)
WHERE num_nonnulls(ca_aff, ca_fund, ca_venue, about_ca) BETWEEN 1 AND bit_count(supplied::bit(6) & B'111100') - 1;

-- Three columns of retractions.csv were kept as unknown keys.  A retraction from the site, which may have
-- come later, wins.  Where the table was joined to others, works with no notice have the columns empty, or
-- with R's "NA".  Bit 28 stands for the retraction, and bit 30 for the unknown keys.
UPDATE metacan_store.works
SET (retraction, extra, supplied) = (
    SELECT coalesce(notice || retraction, notice, retraction), others,
           (supplied | ((notice IS NOT NULL)::integer::bigint << 28)) & ~((others IS NULL)::integer::bigint << 30)
    FROM nullif(extra - '{nature, reason, openalex_flagged}'::text[], '{}') AS others,
         nullif(jsonb_strip_nulls(jsonb_build_object(
             'nature', nullif(nullif(extra ->> 'nature', ''), 'NA'),
             'reason', nullif(nullif(extra ->> 'reason', ''), 'NA'),
             'openalex_flagged', CASE WHEN extra ->> 'openalex_flagged' ~* '^(true|false)$'
                                      THEN (extra ->> 'openalex_flagged')::boolean END)), '{}') AS notice)
WHERE extra ?& '{nature, reason, openalex_flagged}'
  AND coalesce(extra ->> 'openalex_flagged', '') ~* '^(true|false|NA|)$';

-- An inverted index becomes the abstract's text, unless there is one.  Whatever else was under either key is
-- kept beside it, as the reader keeps a value that it does not understand.
UPDATE metacan_store.works AS w
SET extra = (w.extra - '{abstract, abstract_inverted_index}'::text[]) || jsonb_build_object('abstract', inverted.abstract)
            || (SELECT coalesce(jsonb_object_agg(key || '_unread', w.extra -> key), '{}')
                FROM unnest('{abstract, abstract_inverted_index}'::text[]) AS key
                WHERE w.extra -> key NOT IN (w.extra -> inverted.source, 'null', '""', '{}'))
FROM (SELECT work_id, source, string_agg(word, ' ' ORDER BY place::numeric, word COLLATE "C") AS abstract
      FROM metacan_store.works,
           LATERAL (SELECT key AS source FROM unnest('{abstract, abstract_inverted_index}'::text[]) AS key
                    WHERE jsonb_typeof(extra -> key) = 'object' AND extra -> key @? 'lax $.*[*] ? (@.type() == "number")'
                      AND NOT extra -> key @? 'lax $.*[*] ? (@.type() != "number" && @.type() != "null")'
                    ORDER BY key COLLATE "C" LIMIT 1) AS found,
           jsonb_each(extra -> source) AS words (word, places),
           jsonb_path_query(places, 'lax $[*] ? (@.type() == "number")') AS place
      WHERE extra IS NOT NULL AND NOT extra @? '$.abstract ? (@.type() == "string" && @ != "")'
      GROUP BY work_id, source) AS inverted
WHERE w.work_id = inverted.work_id;

-- Authors that came as OpenAlex's objects gain the key that the views read.
UPDATE metacan_store.works
SET authors = (
    SELECT jsonb_agg(CASE WHEN jsonb_typeof(name) = 'string' AND NOT author ? 'name'
                          THEN (author - 'display_name') || jsonb_build_object('name', name)
                          ELSE author END ORDER BY position)
    FROM jsonb_array_elements(authors) WITH ORDINALITY AS a (author, position),
         coalesce(author -> 'display_name', author #> '{author, display_name}') AS name)
WHERE jsonb_typeof(authors) = 'array'
  AND authors @? '$[*] ? (!exists(@.name) && (exists(@.display_name) || exists(@.author.display_name)))';
