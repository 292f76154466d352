-- matches() never answers another question: it does what is meant, or refuses with a search that does.
\i test/sql/include/begin.psql

CREATE TABLE titles (id, title) AS VALUES
    (1, 'Burnout among nurses'), (2, 'Burnout in students'), (3, 'Women in nursing'), (4, 'A woman''s wombat'),
    (5, 'Le libre accès'), (6, 'Open access is not enough'), (7, 'Storing serum at -80 °C'),
    (8, 'Paediatric (R)-ketamine'), (9, 'Pediatric oestrogen for US$100'), (10, 'What is open access?');

CREATE FUNCTION found(query text) RETURNS integer[]
RETURN ARRAY(SELECT id FROM titles WHERE matches(title, query) ORDER BY id);

-- What has one meaning is done.  Inside quotes nothing is an operator, but for a * that ends a word.
SELECT query, found(query) AS found, found(query) = meant::integer[] AS is_meant FROM (VALUES
    ('wom?n', '{3,4}'), ('wom#n''s', '{4}'), ('p$ediatr*', '{8,9}'), ('?estrogen', '{9}'), ('nurs$', '{1,3}'),
    ('nurses | students', '{1,2}'), ('nurses||libre', '{1,5}'), ('libre OU ouvert', '{5}'),
    ('nurses and/or students', '{1,2}'), ('burnout and nurses', '{1}'), ('burnout ET nurses', '{1}'),
    ('burnout SAUF nurses', '{2}'), ('burnout NOT nurses', '{2}'), ('BURNOUT AND NOT NURSES', '{2}'),
    ('burnout & !nurses', '{2}'), ('+burnout -nurses', '{2}'), ('(R)-ketamine', '{8}'), ('US$100', '{9}'),
    ('What is open access?', '{10}'), ('''among nurses''', '{1}'), ('{nurses among}', '{}'),
    ('"IS NOT ENOUGH"', '{6}'), ('"at -80 °C"', '{7}'), ('"wom?n"', '{}'), ('"wom*n"', '{}'), ('"nurs$"', '{}'),
    ('"nurses OR students"', '{}'), ('"among nurs*"', '{1}'), ('burnout -"" nurses', '{1}')) AS v (query, meant);

-- The rest is refused.  Each line of a hint ends with a search, which is run here.
CREATE FUNCTION advice(query text) RETURNS SETOF text
BEGIN ATOMIC
    SELECT CASE WHEN line ~ 'earch for: ' THEN format('    %s  => %s', line, found(substring(line FROM 'earch for: (.*)')))
                WHEN number = 1 THEN format('%s  => %s', query, line) ELSE '    ' || line END
    FROM regexp_split_to_table(regexp_replace(refusal('SELECT found(%L)', query), ' [|] (?=[A-Z])', E'\n'), E'\n')
         WITH ORDINALITY AS lines (line, number);
END;

-- Words and signs with two meanings.
SELECT advice(query) FROM unnest(ARRAY[
    'burnout not nurses', 'burnout sauf nurses', 'OPEN ACCESS IS NOT ENOUGH', 'access is NOT enough',
    'serum at -80 °C', 'student?', 'student(s)', 'US$ 100', 'burnout&nurses',
    'burnout AND nurses OR women', 'women OR burnout NOT nurses', 'women or burnout -nurs*']) AS query;

-- Slips.
SELECT advice(query) FROM unnest(ARRAY[
    'burnout AND', 'OR nurses', 'nurses AND OR women', 'nurses OR students) burnout', '[nurses OR students] burnout',
    '"nurses OR women', '"among nurs"*', 'wom*n', 'p*diatric', '*iatric', '%nurs%', 'nurs:* & burn:*', '*']) AS query;

-- PubMed, Ovid, Embase, Scopus, Web of Science, EBSCO, Google and French catalogues.
SELECT advice(query) FROM unnest(ARRAY[
    'burnout[ti]', '("Nurses"[MeSH Terms] OR student*[tiab]) AND english[la] AND burnout [Title/Abstract]',
    '#1 AND #2', 'burnout adj3 nurs$2', '(burnout or serum).ti,ab.', 'exp *Nurses/ or wom?n.mp.',
    E'1. burnout.mp.\n2. nurs*\n3. 1 and 2', '''open access'':ti,ab OR ''serum''/exp',
    'TITLE-ABS-KEY ( burnout W/3 nurs* ) AND PUBYEAR > 2010 AND LIMIT-TO ( LANGUAGE , "English" )',
    'TS=(burnout NEAR/3 nurses)', 'TI burnout N3 nurses', 'intitle:burnout site:gc.ca -students',
    'burnout AROUND(3) nurses', 'burnout 2010..2020', '"open access"~3', 'titre:libre ET accès']) AS query;

-- An exclusion stays one, whatever sign its word begins with, and however it is spaced after an AND.
SELECT query, found(query) AS found, found(query) = meant::integer[] AS is_meant FROM (VALUES
    ('p?ediatric -?estrogen', '{8}'), ('burnout -#nurses', '{2}'), ('burnout -.nurses', '{2}'),
    ('(burnout|libre)&!nurses', '{2,5}'), ('burnout & ! nurses', '{2}'), ('burnout AND - nurses', '{2}'),
    ('burnout - nurses', '{1}'), ('burnout and - nurses', '{1}')) AS v (query, meant);
SELECT advice(query) FROM unnest(ARRAY['serum -.80', 'burnout AND -']) AS query;

-- A search that is copied from a typeset paper has other stars, parentheses, quotes and spaces.
SELECT query, found(query) AS found, found(query) = meant::integer[] AS is_meant FROM (VALUES
    ('nurs∗', '{1,3}'), ('"among nurs＊"', '{1}'), ('（women OR students） burnout', '{2}'),
    ('‹ nurses among ›', '{}')) AS v (query, meant);
SELECT advice(query) FROM unnest(ARRAY[U&'TITLE-ABS-KEY\00A0(burnout)', E'TITLE-ABS-KEY\n(burnout)']) AS query;

-- The "but" of "but not" is no word of the works that are wanted.
SELECT advice(query) FROM unnest(ARRAY['burnout BUT NOT nurses', 'burnout but not nurses']) AS query;

-- A filter that a hint drops takes its exclusion along.
SELECT advice(query) FROM unnest(ARRAY[
    'burnout NOT letter[pt] nurses', 'burnout -site:gc.ca nurses', 'burnout NOT letter.pt. nurses']) AS query;

-- Cochrane's headings, and the fields for places and funders, whose codes are words elsewhere.
SELECT advice(query) FROM unnest(ARRAY[
    '[mh Nurses]', 'burnout AND [mh "Nurses"]', 'MeSH descriptor: [Nurses] explode all trees', 'CU=libre',
    'AFFILCOUNTRY ( libre )', 'libre.in.', '(libre or serum).cp,in.', 'libre [ad]']) AS query;
SELECT query, found(query) FROM unnest(ARRAY['[Burnout] in students', 'women [in nursing]', 'CI=80']) AS query;

-- A list without spaces is not taken for a phrase, but a name or a number is.
SELECT advice(query) FROM unnest(ARRAY['nurs*,burnout', 'burnout+nurses', 'N,N-dimethyl 100,000 CD4+CD25+']) AS query;

-- A wildcard could never stand for a Cyrillic letter.
SELECT advice('укра?на');

-- Limits count as people do: operators and parentheses are not words, and "x-1" is one.
SELECT words, refusal('SELECT matches(''x 1'', %L)', string_agg(format('(x-%s)', n), ' OR '))
FROM unnest(ARRAY[1001, 2000, 2001]) AS words, generate_series(1, words) AS n GROUP BY words ORDER BY words;
SELECT refusal('SELECT matches(''a'', %L)', query)
FROM unnest(ARRAY[repeat('(', 1001) || 'a', repeat('é', 100000), repeat('é', 100001), repeat('wom?n ', 300)]) AS query;
ROLLBACK;
