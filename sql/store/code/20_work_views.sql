-- Views of the works themselves, whatever the release.

CREATE OR REPLACE VIEW metacan.works AS
SELECT work_id, doi, title, year, lang, type, venue, topic, field, cited_by, is_retracted,
       has_abstract, ca_institutions, funders, keywords,
       ca_aff AS route_ca_aff,
       ca_fund AS route_ca_fund,
       ca_venue AS route_ca_venue,
       about_ca AS route_about_ca,
       NOT ca_aff AS invisible_to_affiliation_only,
       score_opus, score_gpt, score_spread,
       CASE validation_status WHEN '' THEN metacan_internal.usual_text('validation_status')
                              ELSE validation_status END AS validation_status,
       nullif(retraction ->> 'nature', '') AS retraction_nature,
       nullif(retraction ->> 'reason', '') AS retraction_reason,
       nullif(retraction ->> 'date', '') AS retraction_date,
       (retraction ->> 'openalex_flagged')::boolean AS retraction_openalex_flagged,
       screen_n_in,
       metacan_internal.label_agreement(direct_labels) AS label_agreement,
       nullif(extra ->> 'abstract', '') AS abstract,
       metacan_internal.byline(authors) AS authors
FROM metacan_store.works;

CALL metacan_store.publish('metacan.works', 'a row for each work; missing text is NULL',
    'work_id', 'OpenAlex id of the work',
    'doi', 'DOI, without a URL',
    'title', 'title as published, which may hold HTML',
    'year', 'year of publication',
    'lang', 'language code',
    'type', 'OpenAlex type, such as article',
    'venue', 'journal, conference or repository',
    'topic', 'OpenAlex topic',
    'field', 'OpenAlex field',
    'cited_by', 'how often the work has been cited',
    'is_retracted', 'whether the work was retracted',
    'has_abstract', 'whether the publisher says that the work has an abstract; its text may not be loaded',
    'ca_institutions', 'Canadian institutions, joined by "; "',
    'funders', 'funders, joined by "; "',
    'keywords', 'keywords, joined by "; "',
    'route_ca_aff', 'whether the work is in MétaCan through a Canadian affiliation; it may have several routes',
    'route_ca_fund', 'whether the work is in MétaCan through a Canadian funder; it may have several routes',
    'route_ca_venue', 'whether the work is in MétaCan through a Canadian venue; it may have several routes',
    'route_about_ca', 'whether the work is in MétaCan as being about Canada; it may have several routes',
    'invisible_to_affiliation_only', 'whether a search by affiliation alone would miss the work',
    'score_opus', 'baseline score from an immature model; it ranks, and asserts no category',
    'score_gpt', 'second baseline score from an immature model; it ranks, and asserts no category',
    'score_spread', 'gap between the baseline scores score_opus and score_gpt',
    'validation_status', 'the publisher''s status of the baseline scores',
    'retraction_nature', 'kind of notice, such as a retraction or a correction',
    'retraction_reason', 'reason given in the notice of retraction or correction',
    'retraction_date', 'date of the notice of retraction or correction, as free text',
    'retraction_openalex_flagged', 'whether OpenAlex flags the work as retracted',
    'screen_n_in', 'how many screening models took the work in; NULL if it was not screened',
    'label_agreement', 'whether the work''s rows in direct_labels agree: single, agree or split; NULL if it has none',
    'abstract', 'the abstract, if a loaded record had it',
    'authors', 'the byline, joined by "; "; NULL unless a loaded record had it, as cohort pages do');

CREATE OR REPLACE VIEW metacan.work_authors AS
SELECT work_id, author, is_ca, ordinal
FROM metacan_store.works, metacan_internal.authors(works.authors)
WHERE works.authors IS NOT NULL;
CALL metacan_store.publish('metacan.work_authors',
    'a row for each work and author; only works that were loaded with their authors have any',
    'author', 'the name as published; two people may share one, and one person may have several',
    'is_ca', 'whether the author has a Canadian affiliation on this work',
    'ordinal', 'position in the byline, from 1');

CREATE OR REPLACE VIEW metacan.work_institutions AS
SELECT work_id, institution, ordinal::integer
FROM metacan_store.works,
     unnest(metacan_internal.list_items(ca_institutions)) WITH ORDINALITY AS i (institution, ordinal);
CALL metacan_store.publish('metacan.work_institutions', 'a row for each work and institution',
    'institution', 'name of a Canadian institution',
    'ordinal', 'position in the work''s list, from 1');

CREATE OR REPLACE VIEW metacan.work_funders AS
SELECT work_id, funder, ordinal::integer
FROM metacan_store.works,
     unnest(metacan_internal.list_items(funders)) WITH ORDINALITY AS f (funder, ordinal);
CALL metacan_store.publish('metacan.work_funders', 'a row for each work and funder',
    'funder', 'name of a funder, Canadian or not',
    'ordinal', 'position in the work''s list, from 1');

CREATE OR REPLACE VIEW metacan.work_keywords AS
SELECT work_id, keyword, ordinal::integer
FROM metacan_store.works,
     unnest(metacan_internal.list_items(keywords)) WITH ORDINALITY AS k (keyword, ordinal);
CALL metacan_store.publish('metacan.work_keywords', 'a row for each work and keyword',
    'keyword', 'an OpenAlex keyword',
    'ordinal', 'position in the work''s list, from 1');

CREATE OR REPLACE VIEW metacan.direct_labels AS
SELECT w.work_id, l.model,
       (SELECT string_agg(category, '; ' ORDER BY category COLLATE "C")
        FROM jsonb_array_elements_text(l.categories) AS category) AS categories,
       nullif(l.domain, '') AS domain,
       nullif(l.study_design, '') AS study_design,
       nullif(l.genre, '') AS genre,
       l.about_ca_system, l.about_ca_topic,
       nullif(l.confidence, '') AS confidence
FROM metacan_store.works AS w,
     jsonb_to_recordset(w.direct_labels) AS l (
         model text, categories jsonb, domain text, study_design text, genre text,
         about_ca_system boolean, about_ca_topic boolean, confidence text)
WHERE w.direct_labels IS NOT NULL;

CALL metacan_store.publish('metacan.direct_labels',
    'a row for each work and model that labelled it; a work with no row is unlabelled, not negative',
    'model', 'the model that gave the label, which may be a teacher under another name; not validated',
    'categories', 'the categories that the model gave, sorted and joined by "; "; NULL if it gave none',
    'domain', 'the domain of metaresearch that the model gave',
    'study_design', 'the study design that the model gave',
    'genre', 'the genre that the model gave',
    'about_ca_system', 'whether the model found the work to be about the Canadian research system',
    'about_ca_topic', 'whether the model found the work to be about a Canadian topic',
    'confidence', 'the confidence that the model stated');
