# Each field is read from every spelling that means it, and no other shape erases what is stored.  Every
# record that is JSON goes through both metacan-load and ingest().
use strict;
use warnings;

use JSON::PP ();
use LoaderTest qw(load);
use MetacanTest qw(start_node);
use Operations qw(sql try_as);
use Test::More;

my $node = start_node('fields', store => 1);
my $json = JSON::PP->new->allow_nonref->canonical;

# check(NAME, STORED, INPUT, QUERY, RESULT [, WHAT IS SAID]): by default, nothing is said.
sub check
{
	my ($name, $stored, $input, @expected) = @_;
	my ($query, $result, $said) = @expected;
	my $prepare = "DELETE FROM metacan_store.works; SET client_min_messages = error;"
	  . "SELECT FROM metacan.ingest(\$j\$$stored\$j\$); RESET client_min_messages;";

	sql($node, $prepare);
	my (undef, $stdout, $stderr) = load($node, '-', \$input);
	$stderr =~ s/^.*no[ ]record[ ]has[ ]a[ ]prediction\n.*\n//mx if $stored eq '[]';
	is(sql($node, "SET search_path = metacan; $query"), $result, "loader: $name");
	like($stderr . join('', $stdout =~ /^(Unknown.*)/mx), $said // qr/\A\z/x, 'and says what it should');
	return if $input !~ /\A[[{]/x;

	my $messages = try_as($node, undef, "$prepare SELECT FROM metacan.ingest(\$j\$$input\$j\$)");
	is(sql($node, "SET search_path = metacan; $query"), $result, "ingest: $name");
	like($messages, $said // qr/\A\s*\z/x, 'and says what it should');
	return;
}

# Records W10, W11 and so on, each with one of these values for a key.
sub records
{
	my ($key, @values) = @_;
	my $id = 10;

	return $json->encode([ map { { id => 'W' . $id++, $key => $_ } } @values ]);
}

my @dois = (
	'10.5555/ICE.1<a>', " 10.5555/ice.1<a>\t\r\n", 'doi:10.5555/ice.1<a>', 'DOI 10.5555/ice.1<a>',
	'DOI: https://doi.org/10.5555/ice.1<a>', 'HTTP://DX.DOI.ORG/10.5555/ice.1%3Ca%3e', 'doi.org/10.5555%2Fice.1<a>',
	'https://www.doi.org/https://doi.org/10.5555/ice.1<a>', 'urn:doi:10.5555/ice.1<a>', 'info:doi/10.5555/ice.1<a>',
	'https://doi-org.proxy.example/10.5555/ice.1<a>', '<https://doi.org/10.5555/ice.1%3Ca%3E>',
	'10.5555/ice.1<a> [doi]', '10.5555%2Fice.1%3Ca%3E');
check('a DOI in any spelling', '[]', records(doi => @dois),
	'SELECT doi, count(*) FROM works GROUP BY 1', '10.5555/ice.1<a>|' . @dois);
check('text that is no DOI, and a DOI\'s own "%"', '[]',
	records(doi => 'https://Example.org/10.5/A', '10.5555/', '10.5555/A%2F', ' ', 'doi.org/10.5/%00%C3%2'),
	'SELECT doi FROM works ORDER BY work_id', "https://Example.org/10.5/A\n10.5555/\n10.5555/a%2f\n\n10.5/%00%c3%2",
	qr/are[ ]no[ ]DOI/x);
check('such text replaces no DOI', records(doi => '10.5555/a'), records(doi => 'None'), 'SELECT doi FROM works',
	'10.5555/a', qr/are[ ]no[ ]DOI/x);
check('but an empty one does', records(doi => '10.5555/a'), '{"id": "W10", "doi": ""}', 'SELECT doi IS NULL FROM works', 't');
check('a language', '[]', records(lang => 'EN', ' fr ', 'zh-CN', ' '),
	q{SELECT string_agg(coalesce(lang, '-'), ' ' ORDER BY work_id) FROM works}, 'en fr zh-cn -');

my $routes = 'SELECT route_ca_aff, route_ca_fund, route_ca_venue, route_about_ca FROM works';
my $route_header = "id,route_ca_aff,route_ca_fund,route_ca_venue,route_about_ca\n";
check("an empty route is false: $_", '[]', $route_header . "W1,$_\n", $routes, 't|f|f|f')
  for 'true,false,,false', 'TRUE,FALSE,NA,FALSE', 'true,,,';
check('also after a trip through JSON', '[]',
	'{"id": "W1", "route_ca_aff": true, "route_ca_venue": null}', $routes, 't||f|');
check('four empty routes are not known', '[]', $route_header . "W1,,,,\n", $routes, '|||');
check('and erase none', '{"id": "W1", "route_ca_aff": true}', $route_header . "W1,,,,\n", $routes, 't|||');

my $notice = 'SELECT retraction_nature, retraction_reason, retraction_date, retraction_openalex_flagged FROM works';
check('retractions.csv', '{"id": "W1"}',
	qq{work_id,nature,reason,retraction_date,openalex_flagged\nW1,Correction,"+Error, in text;",1/2/2020 0:00,false\n},
	$notice, 'Correction|+Error, in text;|1/2/2020 0:00|f');
check('with other names and empty cells', '{"id": "W1"}',
	"Work ID;Nature;Reason;Retraction Date;OpenAlex Flagged\nW1;Retraction;;;VRAI\n", $notice, 'Retraction|||t');
check('as JSON', '{"id": "W1"}', '{"work_id": "W1", "nature": "Retraction", "reason": "r", "retraction_date": "d"}',
	$notice, 'Retraction|r|d|');
check('a user\'s own "reason" is no retraction', '{"id": "W1"}', '{"id": "W1", "year": 2000, "reason": "off topic"}',
	$notice, '|||', qr/keys[ ]were[ ]kept:[ ]reason/x);

check('the retired release', '[]', $_, 'SELECT count(*) FROM works', 0, qr/retired[ ]first[ ]release/x)
  for "id,score__codex__metaresearch\nW1,0.01\n", "ID;Title;CANDIDATE_UNION__sts\nW1;A;FALSE\n",
  '{"id": "W1", "score__gemma__sts": 0.5}';

my $byline = '{"id": "W1", "authors": [{"name": "Ren&eacute; Sample", "is_ca": true}, {"name": "Kim Example", "is_ca": false}]}';
my $authors = q{SELECT string_agg(author || '=' || coalesce(is_ca::text, '?'), ', ' ORDER BY ordinal) FROM work_authors};
my $both = 'Ren&eacute; Sample=true, Kim Example=false';
check("the authors stay: $_", $byline, qq({"id": "W1", "authors": $_}), $authors, $both)
  for '[{"display_name": "René Sample"}, {"display_name": "Kim Example"}]',
  '[{"author": {"display_name": "René Sample"}}, {"name": ["Kim Example"], "is_ca": null}]',
  '["René Sample", " Kim Example"]', '"René Sample; Kim Example"', '"René Sample, Kim Example"',
  '"René Sample et al."', '[{"name": null}, null]';
check("and as a cell: $_", $byline, "id,authors\nW1,$_\n", $authors, $both)
  for 'Ren&eacute; Sample; Kim Example', 'René Sample|Kim Example', "René\xC2\xA0Sample;\xC2\xA0Kim Example",
  '', 'NA';
check('a new byline keeps what was known', $byline, "id,authors\nW1,Kim Example; Sam New; René Sample\n",
	$authors, 'Kim Example=false, Sam New=?, Ren&eacute; Sample=true');
check("a name that only contains the first author's is another: $_", '{"id": "W1", "authors": ["Li", "Kim Example"]}',
	qq({"id": "W1", "authors": "$_"}), $authors, "$_=?")
  for 'Lin Sample', 'Sam Li-Sample', 'Sam DeLi';
check('a flag that is given wins', $byline, '{"id": "W1", "authors": {"name": "Kim Example", "is_ca": true}}',
	$authors, 'Kim Example=true');
check('an empty list is understood', $byline, '{"id": "W1", "authors": []}', $authors, '');
check('an entity splits no name', '[]', "id,authors\nW1,Ren&eacute; Sample; Kim Example\n",
	$authors, 'Ren&eacute; Sample=?, Kim Example=?');

my $abstract = 'SELECT abstract FROM works';
my $snow = '{"Snow": [0, 3], "melts;": [1], "early.": [1000000000], "so": [2]}';
my $melts = 'Snow melts; so Snow early.';
check("an inverted index: $_", '{"id": "W1"}', qq({"id": "W1", $_}), $abstract, $melts)
  for qq("abstract": $snow), qq("abstract_inverted_index": $snow, "year": 2000),
  qq("Abstract": {"IndexLength": 5, "InvertedIndex": $snow}), '"abstract": ' . $json->encode($snow),
  '"abstract": {"Snow": [0, 3], "melts;": 1, "early.": 4, "so": 2, "rain": null}';
check('one in a cell', '{"id": "W1"}', qq{id,abstract_inverted_index\nW1,"} . $snow =~ s/"/""/grx . qq{"\n},
	$abstract, $melts);
check('a plain file of abstracts', '{"id": "W1"}', "id,abstract\nW1,Snow melts.\n", $abstract, 'Snow melts.');
check("a missing abstract erases none: $_", '{"id": "W1", "abstract": "Old."}', $_, $abstract, 'Old.')
  for "id,abstract\nW1,\n", '{"id": "W1", "abstract": null}', '{"id": "W1", "abstract_inverted_index": {}}';
check('an index that would be huge', '{"id": "W1"}',
	$json->encode({ id => 'W1', abstract => { 'x' x 10_000 => [ 0 .. 2000 ] } }), $abstract, '',
	qr/abstract[ ]is[ ]over[ ]the[ ]limit/x);

# Every field of a whole work meets every shape that it cannot have.  The record is refused, or it loads
# with a warning; either way the work is as it was, but for the unread value beside it.
my $whole = $json->decode(<<~'JSON');
	{"id": "W1", "doi": "10.5555/a", "title": "T", "year": 2000, "lang": "en", "type": "article", "venue": "V",
	 "topic": "P", "field": "F", "cited_by": 3, "is_retracted": true, "has_abstract": true, "abstract": "A.",
	 "ca_institutions": "I", "funders": "U", "keywords": "K", "authors": [{"name": "N", "is_ca": true}],
	 "routes": {"ca_aff": true}, "machine_scores": {"score_opus": 0.5, "validation_status": "S"},
	 "retraction": {"nature": "R", "reason": "E", "date": "D", "openalex_flagged": true},
	 "screen": {"n_in": 1, "stratum": "M", "weight": 2.5, "opus": {"tier": "T1", "about_ca": true}},
	 "direct_labels": [{"model": "m", "categories": ["sts"], "confidence": "high", "genre": "review"}]}
	JSON
sql($node, q{
	CREATE TABLE outcomes (path text[], shape jsonb, outcome text);
	CREATE FUNCTION paths(value jsonb, above text[]) RETURNS SETOF text[] LANGUAGE sql AS $$
		SELECT path FROM (SELECT * FROM jsonb_each(CASE jsonb_typeof(value) WHEN 'object' THEN value END)
		                  UNION ALL SELECT '0', value -> 0 WHERE jsonb_typeof(value) = 'array') AS m (key, member),
		     LATERAL (SELECT above || key UNION ALL SELECT paths(member, above || key)) AS p (path) $$});
try_as($node, undef, sprintf q{
	DO $$
	DECLARE
		whole CONSTANT jsonb := %s;
		before jsonb; path text[]; shape jsonb; outcome text;
	BEGIN
		DELETE FROM metacan_store.works;
		PERFORM metacan.ingest(whole);
		before := metacan.work_json('W1');
		FOR path, shape IN
			SELECT * FROM paths(whole - 'id', '{}'), jsonb_array_elements(
				'[{"odd": "x"}, [{"odd": "x"}], [[1, 2], [3]], "#NAME?", "[object Object]", "{\\"odd\\": \\"x\\"}"]')
		LOOP
			BEGIN
				PERFORM metacan.ingest(jsonb_set(whole, path, shape));
				outcome := CASE WHEN metacan.work_json('W1') @> before THEN 'kept' ELSE 'lost' END;
				RAISE SQLSTATE 'U0000';
			EXCEPTION WHEN data_exception THEN outcome := 'refused'; WHEN SQLSTATE 'U0000' THEN
			END;
			INSERT INTO outcomes VALUES (path, shape, outcome);
		END LOOP;
	END $$}, "\$j\$" . $json->encode($whole) . "\$j\$");
is(sql($node, q{SELECT path, shape FROM outcomes WHERE outcome = 'lost'}), '', 'no shape erases any field');
is(sql($node, q{SELECT count(DISTINCT path) > 40, count(DISTINCT outcome) FROM outcomes}), 't|2', 'and all were tried');

check('an unread value is kept, and announced', $json->encode($whole),
	'{"id": "W1", "authors": [{"family": "N"}], "abstract": ["One.", "Two."], "screen": {"weight": "heavy"}}',
	q{SELECT authors, abstract, j -> 'authors_unread', j -> 'abstract_unread', j #>> '{screen, weight_unread}'
	  FROM works, work_json(work_id) AS j}, 'N|A.|[{"family": "N"}]|["One.", "Two."]|heavy', qr/not[ ]understood/x);
check('a spreadsheet\'s error, and a cell that we shortened', $json->encode($whole),
	"id,title,abstract,venue\nW1,#NOM?,A… [shortened to fit the cell],W\n", 'SELECT title, abstract, venue FROM works',
	'T|A.|W', qr/replace[ ]no[ ]stored/x);
check('such text is still better than none', '[]', '{"id": "W1", "title": "#NAME?"}', 'SELECT title FROM works',
	'#NAME?', qr/replace[ ]no[ ]stored/x);

my $note = q{SELECT work_json('W1') ->> 'my_note'};
check("a user's own column may come to hold JSON, after $_", qq({"id": "W1", "my_note": $_}),
	qq{id,year,my_note\nW1,2000,"{""seen"": 2}"\n}, $note, '{"seen": 2}', qr/\AUnknown[ ]keys/x)
  for '""', '"unseen"', '{"seen": 1}';
check('a spreadsheet\'s error there is announced', '{"id": "W1", "my_note": "- see p. 2"}',
	'{"id": "W1", "year": 2000, "my_note": "#NAME?"}', $note, '- see p. 2', qr/replace[ ]no[ ]stored/x);
check('an empty text is none', '{"id": "W1", "my_note": ""}',
	'{"id": "W1", "year": 2000, "my_note": "#NAME?"}', $note, '#NAME?', qr/replace[ ]no[ ]stored/x);

# OpenAlex's own records.
my $frame = '{"id": "W1", "title": "Then", "cited_by": 4, "keywords": "ice", "abstract": "Old."}';
my $work = q{SELECT work_id, title, cited_by, keywords, abstract, work_json(work_id) -> 'authors' FROM works};
my $today = <<~'JSON';
	{"id": "https://openalex.org/W1", "title": "Now", "display_name": "Now", "cited_by_count": 9, "type": "book",
	 "keywords": [{"id": "k", "display_name": "Snow"}], "abstract_inverted_index": {"New.": [0]},
	 "authorships": [{"author": {"id": "A1", "display_name": "A"}, "countries": ["US", "CA"]},
	                 {"author": {"display_name": "B"}, "institutions": [{"country_code": "FR"}]},
	                 {"author": {}, "raw_author_name": "C", "countries": [], "institutions": []}]}
	JSON
my $enriched = 'W1|Then|4|ice|New.|[{"name": "A", "is_ca": true}, {"name": "B", "is_ca": false}, {"name": "C"}]';
my $other = '{"id": "https://openalex.org/W2", "abstract_inverted_index": null, "authorships": []}';
check('a record of OpenAlex\'s', $frame, $today, $work, $enriched);
check('a page, with a work that is not stored', $frame,
	qq({"meta": {"count": 99, "page": 1, "per_page": 3}, "results": [$today, $other, $other], "group_by": []}),
	$work, $enriched, qr/\A[^\n]*\b1[ ]work[^\n]*left[ ]out/mx);
check('a page before the frame\'s own record', '[]', "[$today, " . $frame =~ s/,[ ]"abstract".*"//rx . ']',
	$work, $enriched);
check("one without text changes nothing: $_", $frame, $_, $work, 'W1|Then|4|ice|Old.|')
  for $other =~ s/W2/W1/rx, '{"id": "https://openalex.org/W1", "title": "Now", "publication_year": 2001}';
check('its CSV export', $frame, "id,title,publication_year,abstract\nhttps://openalex.org/W1,Now,2001,New.\n",
	$work, 'W1|Then|4|ice|New.|');
check('a page\'s first 100 authors do not replace all', $json->encode({ id => 'W1', authors => [ 1 .. 101 ] }) =~ s/(\d+)([],])/"$1"$2/grx,
	$json->encode({ id => 'W1', authorships => [ map { { raw_author_name => "$_" } } 1 .. 100 ] }),
	'SELECT count(*) FROM work_authors', 101);

done_testing();
