# An update from 1.1 rebuilds every index on the earlier words, whoever owns it, with a store or without.
use strict;
use warnings;

use Operations qw(new_database sql try_as);
use Released qw(why_no_release start_released_node install_build);
use Test::More;

plan skip_all => why_no_release('1.1') if why_no_release('1.1');

my $node = start_released_node('search', '1.1');
my $own = new_database($node, 'own');
my $title = 'Soil CO <sub>2</sub> flux';

sql($node, qq{
	CALL metacan.setup();
	SELECT metacan.ingest('{"id": "W1", "title": "$title", "keywords": "$title", "authors": [{"name": "$title"}]}'::jsonb)});
sql($own, qq{
	CREATE EXTENSION metacan;
	CREATE ROLE ann;
	CREATE SCHEMA ann AUTHORIZATION ann;
	SET ROLE ann;
	SET search_path = ann, metacan;
	CREATE FUNCTION standard(t text) RETURNS tsvector IMMUTABLE RETURN search_words(t);
	CREATE FUNCTION "in (quotes)"(t text) RETURNS tsvector IMMUTABLE LANGUAGE plpgsql
	    AS 'BEGIN RETURN metacan.SEARCH_WORDS (t); END';
	CREATE FUNCTION nested(t text) RETURNS tsvector IMMUTABLE LANGUAGE plpgsql AS \$\$
	BEGIN
	    IF current_user <> 'ann' THEN RAISE 'run as %', current_user; END IF;
	    RETURN ann."in (quotes)"(t);
	END \$\$;
	CREATE OPERATOR @# (RIGHTARG = text, FUNCTION = standard);
	CREATE TABLE notes (body text, words tsvector GENERATED ALWAYS AS (search_words(body)) STORED);
	CREATE TABLE parted (body text) PARTITION BY LIST (body);
	CREATE TABLE part PARTITION OF parted DEFAULT;
	INSERT INTO notes VALUES ('$title');
	INSERT INTO parted VALUES ('$title');
	CREATE INDEX direct ON notes USING gin (search_words(body));
	CREATE INDEX by_standard ON notes USING gin (standard(body));
	CREATE INDEX by_nested ON notes USING gin (nested(body));
	CREATE INDEX by_operator ON notes USING gist ((@# lower(body)));
	CREATE INDEX partial ON notes (body) WHERE matches(body, 'co2');
	CREATE INDEX unrelated ON notes (lower(body));
	CREATE INDEX ON parted USING gin (search_words(body));
	CREATE TABLE drafts (body text);
	CREATE INDEX in_doubt ON drafts (body) WHERE matches(body, 'soil not water');
	CREATE MATERIALIZED VIEW found AS SELECT body FROM notes WHERE matches(body, 'co2');
	CREATE TABLE papers (id text, record jsonb);
	CALL attach('papers', 'id', 'record', 'ann')});

my @searches = (
	[ $node, 'works_title_words', q{metacan.works WHERE metacan.matches(title, 'co2')} ],
	[ $node, 'works_keywords_words', q{metacan.works WHERE metacan.matches(keywords, 'co2')} ],
	[ $node, 'works_authors_words', q{metacan.works WHERE metacan.matches(authors, 'co2')} ],
	[ $own, 'part_search_words_idx', q{ann.parted WHERE metacan.matches(body, 'co2')} ],
	[ $own, 'by_nested', q{ann.notes WHERE ann.nested(body) @@ 'co2'} ],
	[ $own, 'by_operator', q{ann.notes WHERE OPERATOR(ann.@#) lower(body) @@ 'co2'} ],
	[ $own, 'partial', q{ann.notes WHERE metacan.matches(body, 'co2') AND body > ''} ],
	[ $own, '(direct|by_standard)', q{ann.notes WHERE metacan.search_words(body) @@ 'co2:*'} ]);

sub count_by_index
{
	my ($database, $index, $source) = @_;
	my $role = $database == $own ? 'SET ROLE ann;' : '';
	my $settings = "$role SET search_path = metacan; SET enable_seqscan = off; SET jit = off;";

	return 'another plan' if sql($database, "$settings EXPLAIN SELECT FROM $source") !~ /\b$index\b/x;
	return sql($database, "$settings SELECT count(*) FROM $source");
}

sub files_of_indexes
{
	return split /[|\n]/x,
	  sql($own, q{SELECT relname, relfilenode FROM pg_class WHERE relkind = 'i' AND relnamespace = 'ann'::regnamespace});
}

my %before = files_of_indexes();
install_build($node, 'current');
is(count_by_index(@{$_}), 0, "until the update, $_->[1] misses the work") for @searches;

my $update = 'ALTER EXTENSION metacan UPDATE';
like(try_as($own, undef, $update), qr/could[ ]not[ ]rebuild[ ]index[ ]ann[.]in_doubt.*Drop[ ]the[ ]index/sx,
	'an index that cannot be rebuilt stops the update, and is named');
sql($own, 'DROP INDEX ann.in_doubt');
delete $before{in_doubt};

my $warnings = try_as($own, undef, $update);
like($warnings, qr/UPDATE[ ]ann[.]notes[ ]SET[ ]body[ ]=[ ]body/x, 'a stored column is named, with its remedy');
like($warnings, qr/REFRESH[ ]MATERIALIZED[ ]VIEW[ ]ann[.]found/x, 'and so is a materialised view');
sql($node, $update);
is(count_by_index(@{$_}), 1, "after it, and without setup(), $_->[1] finds the work") for @searches;

my %after = files_of_indexes();
is_deeply([ grep { $before{$_} == $after{$_} } sort keys %before ], ['unrelated'], 'no other index is left as it was');
is(sql($own, q{SET ROLE ann; SET search_path = metacan;
               UPDATE ann.notes SET body = body; SELECT words @@ 'co2' FROM ann.notes}), 't', 'the remedy works');
is(sql($own, q{SELECT count(*) FROM pg_description WHERE description ~ 'Gemma.*title alone'}),
	0, 'the views of attach() no longer say that Gemma read only titles');

done_testing();
