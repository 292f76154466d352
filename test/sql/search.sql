-- matches(): what it takes for a word, its syntax, its limits and its indexes.
\i test/sql/include/begin.psql

-- Where markup allows several readings, their words share a place.
CREATE FUNCTION words(text text) RETURNS text
RETURN (SELECT string_agg(readings, ' ' ORDER BY place)
        FROM (SELECT place, string_agg(lexeme, '/' ORDER BY lexeme COLLATE "C") AS readings
              FROM unnest(search_words(text)), unnest(positions) AS place GROUP BY place) AS places);

-- Case, accents, ligatures, markup, hyphens and odd spaces make no difference.
SELECT words(title) FROM (VALUES
    ('Libre Accès'), (E'LIBRE\u00a0ACCE\u0300S'), ('libre-acc&egrave;s'), ('<i>Libre</i> acc&amp;#232;s'),
    (E'li\u00adbre\u2009\u2011ＡＣＣＥＳ'), ('&lt;b&gt;libre&lt;/b&gt; <span class="x y">accès</span>')) AS v (title);
SELECT words(title) FROM (VALUES
    ('Œuvre, ﬁn, Straße, Łódź'), ('L’école d''été'), ('ΣΟΦΌΣ Наука'), ('研究 in ᐃᓄᒃᑎᑐᑦ'), ('Data-Planet™ 50%_off'),
    ('H<sub>2</sub>O, CO<sub>2</sub>emissions and CO₂'), ('Role of<i>E. coli</i>in <scp>C</scp>anada'),
    ('<mml:math xmlns:mml="http://www.w3.org/1998/Math/MathML"><mml:mi>x</mml:mi></mml:math>-rays')) AS v (title);

-- A title is found by the words that its reader sees, however it is marked up, and not by a part of a formula.
SELECT title, query, matches(title, query) = is_found AS is_right FROM (VALUES
    ('Soil CO <sub>2</sub> flux', '"soil CO2 flux"', true), ('Soil CO <sub>2</sub> flux', 'CO', false),
    ('Soil <mml:math><mml:msub><mml:mi>CO</mml:mi><mml:mn>2</mml:mn></mml:msub></mml:math> flux', '"soil CO2 flux"', true),
    ('of CO<math><msub><mrow/><mn>2</mn></msub></math>flux', '"of CO2 flux"', true),
    ('<math> <mi>C</mi> <msub> <mi>O</mi> <mn>2</mn> </msub> </math> flux', '"CO2 flux"', true),
    ('Thin Fe <sub>3</sub> O <sub>4</sub> Films', '"thin Fe3O4 films"', true), ('In <sub>2</sub> O <sub>3</sub>', 'In2O3', true),
    ('H<sub>2</sub>O', 'H2', false), ('Soil CO2 flux', '"CO <sub>2</sub> flux"', true),
    ('New m<scp>RNA</scp> vaccines', '"new mRNA vaccines"', true), ('New m <scp>RNA</scp> vaccines', '"new mRNA vaccines"', true),
    ('Repair of<scp>DNA</scp>and <scp>RNA</scp>s', '"of DNA and RNAs"', true), ('in <scp>C</scp> anada', 'Canada', true),
    ('Hepatitis in <scp>C</scp>anada', 'hepatitis C', false), ('Yields in Canada<sup>1</sup>', '"yields in Canada"', true),
    ('Yields in Canada¹', 'Canada', true), ('per m<sup>2</sup>', 'm2', true), ('of<sup>13</sup>C flux', '"of 13C flux"', true),
    ('Le XIX <sup>e</sup> siècle', '"le XIXe siecle"', true), ('<p>no</p><p>table</p>', 'notable', false)
) AS v (title, query, is_found);

-- Letters that Unicode added after version 14 are never decomposed, though later servers could: here
-- are one of 15 and one of 16, after one of 14.  test/oracle/test_search.py checks every character.
SELECT words(U&'\A7F2') = 'c' AS old, words(U&'\+01E030') = U&'\+01E030' AS new, words(U&'\+01CCD6') = U&'\+01CCD6' AS newer;

-- What only looks like markup is text.
SELECT words(title) FROM (VALUES
    ('p<0.05 and n>10'), ('a<b and c>d'), ('<Review> of R&D; health&wellness; <i'), ('&#0; &#xD800;')) AS v (title);

-- The syntax.  Words side by side bind more tightly than "or".
CREATE TABLE titles (id, title) AS VALUES
    (1, 'Open access in Canada'), (2, 'Access to open water'), (3, 'Le libre accès au Québec'),
    (4, 'Open; Access'), (5, 'Meta-analysis, or not'), (6, ''), (7, NULL);
SELECT query, (SELECT array_agg(id ORDER BY id) FROM titles WHERE matches(title, query)) AS found
FROM unnest(ARRAY[
    'open access', '"open access"', '« libre acces »', 'open-access', 'canada or quebec', 'open water OR libre',
    'open (water or canada)', 'open -water', 'open -"open access"', 'open -(water or canada)',
    'open –water', 'open – water', 'open AND NOT water', '-open', 'acce*', '"op* acc*"',
    'waters', '"meta analysis"', 'or not', 'water or',
    '"open access', ')open (canada', 'open ! :', '', '- ""', NULL]) AS query;

-- A long text or word is no error, since an index must take whatever is stored.
SELECT matches(repeat('a b ', 5000) || 'c', '"b c"') AS late_phrase,
       matches(repeat('é', 3000), repeat('E', 3000)) AS long_word;
SELECT matches(string_agg(md5(n::text), ' '), min(md5(n::text))) AS past_the_limits
FROM generate_series(1, 40000) AS n;
SELECT matches('w2000', string_agg('w' || n, ' or ')) AS long_search FROM generate_series(1001, 2000) AS n;
SELECT matches('a', repeat('(', 999) || 'a') AS deep_search;
SELECT refusal('SELECT matches(''a'', %L)', repeat('a ', 2001));

-- Each index serves both views, and a parameter, and finds what a scan finds.
CALL setup();
\set records `metacan-generate --works 100 --shape cohort`
SELECT ingest(:'records'), ingest(jsonb_agg(record)) FROM real_works;
SELECT ingest(jsonb_build_object('id', 'W1', 'doi', '10.5555/' || string_agg(md5(n::text), ''))) AS long_doi
FROM generate_series(1, 300) AS n;
CREATE FUNCTION count_of(query text, by_index boolean) RETURNS bigint LANGUAGE plpgsql SET enable_seqscan = off
SET enable_indexscan = off SET enable_bitmapscan = on AS $$
DECLARE
    rows bigint;
BEGIN
    PERFORM set_config('enable_bitmapscan', by_index::text, true);
    EXECUTE query INTO rows;
    RETURN rows;
END
$$;
ANALYZE metacan_store.works, metacan_store.predictions, metacan_store.releases;
SET LOCAL enable_nestloop = off;
SET LOCAL enable_seqscan = off;
SET LOCAL enable_indexscan = off;
SELECT view, condition, substring(plan_of(query) FROM 'works_(?:\w+_words|doi)') AS index,
       count_of(query, true) > 0 AS finds, count_of(query, true) = count_of(query, false) AS as_a_scan
FROM unnest('{works, work_predictions}'::text[]) AS view,
     unnest(ARRAY['matches(title, ''synthetic (etude or stud*) -health'')', 'matches(title, (SELECT ''model''))',
                  'matches(keywords, ''health'')', 'matches(authors, ''"J. P."'')',
                  'doi = (SELECT record ->> ''doi'' FROM real_works WHERE id = ''W2056717482'')']) AS condition,
     format('SELECT count(*) FROM %s WHERE %s', view, condition) AS query;
-- A long list keeps the index, and gives what the plain operator gives, with the index or without.
RESET enable_seqscan;
CREATE TABLE many AS
SELECT format('w%s common x%s tail%sz', n % 3001, n % 7, n) AS title FROM generate_series(1, 6000) AS n;
CREATE INDEX many_words ON many USING gin (search_words(title));
SELECT shape, plan_of(query) ~ 'many_words' AS by_index, count_of(query, true) AS works,
       count_of(query, false) AS by_scan,
       count_of(format('SELECT count(*) FROM many WHERE search_words(title) @@ (SELECT %L::tsquery)',
                       metacan_internal.search_query(search)), true) AS by_operator
FROM (VALUES ('w%s', '%s', 1000), ('tail%sz*', '%s', 100), ('"w%s common"', '%s', 100), ('(w%s -x1)', '%s', 100),
             ('w%s', '%s OR x*', 100), ('w%s', 'x1 OR (%s) x2', 100), ('w%s', '(%s) AND (x1 OR x2)', 100))
         AS v (item, frame, items),
     format(frame, item) AS shape,
     format(frame, (SELECT string_agg(format(item, n), ' OR ') FROM generate_series(1, items) AS n)) AS search,
     format('SELECT count(*) FROM many WHERE matches(title, %L)', search) AS query;

-- A GiST index serves it too.
DROP INDEX many_words;
CREATE INDEX many_signatures ON many USING gist (search_words(title));
SET LOCAL enable_seqscan = off;
SELECT plan_of(query) ~ 'many_signatures' AS by_index, count_of(query, true) AS works
FROM format('SELECT count(*) FROM many WHERE matches(title, %L)',
            (SELECT string_agg('w' || n, ' OR ') FROM generate_series(1, 100) AS n)) AS query;
ROLLBACK;
