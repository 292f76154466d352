# Records of one work merge alike in any grouping, and a score never loses digits.
use strict;
use warnings;

use LoaderTest qw(save_file generated_text empty_store load digest row_versions);
use MetacanTest qw(start_node);
use Test::More;

my $node = start_node('merging', store => 1, conf => "work_mem = 1MB\nlog_temp_files = 0");
my ($stdout, $stderr);

sub sql
{
	my ($query) = @_;

	return $node->safe_psql('postgres', $query);
}

sub ingest
{
	my (@records) = @_;

	return sql('SELECT metacan.ingest($j$[' . join(',', @records) . ']$j$)');
}

# The rebuild's three files, cut from the same works.
my $export = save_file('export.csv', generated_text(40, '--shape', 'csv'));
load($node, $export);
my $shown = q{ROW(title, doi, funders, record -> 'routes', score_opus, score_spread, record -> 'prediction',
	(SELECT p FROM metacan.work_predictions AS p WHERE p.work_id = works.work_id))};
my $whole = digest($node, $shown);
my $blob = sql(q{SELECT string_agg('d.' || attname, ', ' ORDER BY attnum) FROM pg_attribute
	WHERE attrelid = 'metacan.prediction_record'::regclass});
my %queries = (
	works => q{SELECT work_id AS id, doi, title, year, lang, type, venue, topic, field, cited_by, is_retracted,
		has_abstract, route_ca_aff, route_ca_fund, route_ca_venue, route_about_ca, ca_institutions, funders,
		keywords FROM metacan.works},
	scores => 'SELECT work_id AS id, score_opus, score_gpt, score_spread, validation_status FROM metacan.works',
	predictions => "SELECT work_id AS id, $blob FROM metacan_store.predictions, metacan.decode(prediction) AS d");
my %file = map { $_ => save_file($_, sql("COPY ($queries{$_}) TO STDOUT (FORMAT csv, HEADER)") . "\n") } keys %queries;

for my $order ([qw(works scores predictions)], [qw(predictions works scores)], [qw(scores predictions works)])
{
	empty_store($node);
	(undef, undef, $stderr) = load($node, @file{@$order});
	is(digest($node, $shown), $whole, "@$order in one load") or diag $stderr;
	empty_store($node);
	load($node, $_) for reverse @file{@$order};
	is(digest($node, $shown), $whole, 'and backwards in three');
}

# One work, with a score of each kind at seven digits, with all of them, and truly changed.
my $record = generated_text(1);
my ($id) = $record =~ /"(W\d+)"/;
my %digits = (
	coarse => [ '0.1234568', '0.7654321' ],
	fine => [ '0.12345678', '0.765432108' ],
	other => [ '0.1234569', '0.7654322' ]);
my %edition = map {
	$_ => $record =~ s/("category_scores_gemma":\[)[^,]+/$1$digits{$_}[0]/r =~ s/("score_opus":)[^,]+/$1$digits{$_}[1]/r
} keys %digits;
my $scores = qq{SELECT j #> '{prediction,category_scores_gemma,0}', j #> '{machine_scores,score_opus}'
	FROM metacan.work_json('$id') AS j};

for my $case ([qw(coarse fine fine 0)], [qw(fine coarse fine 0)], [qw(fine other other 1)])
{
	my ($earlier, $later, $kept, $changed) = @$case;
	my $expected = join '|', @{ $digits{$kept} };

	empty_store($node);
	load($node, '-', \$edition{$earlier});
	my $versions = row_versions($node);
	(undef, $stdout) = load($node, '-', \$edition{$later});
	is(sql($scores), $expected, "$later after $earlier leaves $kept");
	like($stdout, qr/0 new, $changed changed/, "and counts as $changed changed");
	is(row_versions($node), $versions, 'and writes nothing') if $kept eq $earlier;

	empty_store($node);
	load($node, '-', \"$edition{$earlier}$edition{$later}");
	is(sql($scores), $expected, 'within one load too');
	empty_store($node);
	ingest(@edition{ $earlier, $later });
	is(sql($scores), $expected, 'and in ingest()');
}

# A record that restores what is stored still counts, flushes after the one that changed it.
my $filler = join '', map { qq({"id":"W$_","title":"@{[ 'x' x 3000 ]}"}\n) } 100 .. 6100;
ingest('{"id": "W1", "year": 1}');
(undef, $stdout) = load($node, save_file('undone', qq({"id":"W1","year":2}\n$filler\{"id":"W1","year":1})));
like($stdout, qr/6001 new, 0 changed, 1 unchanged/, 'a change that is undone is none');
is(sql(q{SELECT year FROM metacan.works WHERE work_id = 'W1'}), 1, 'and the last record wins');

my $log_size = -s $node->logfile;
load($node, save_file('again', $filler));
my $spilled = 0;
$spilled += $_ for PostgreSQL::Test::Utils::slurp_file($node->logfile, $log_size) =~ /temporary file: .* size (\d+)/g;
cmp_ok($spilled, '<', length($filler) / 10, 'an unchanged reload spills no records');

# More records of one work than a batch holds.
my @repeats = map { qq({"id": "W1", "cited_by": $_, "key@{[ $_ % 3 ]}": $_}) } 1 .. 9000;
my $merged = q{SELECT j -> 'cited_by', j -> 'key0', j -> 'key1', j -> 'year' FROM metacan.work_json('W1') AS j};
(undef, $stdout) = load($node, save_file('repeats', join "\n", @repeats));
like($stdout, qr/^9000 read: 0 new, 1 changed, 0 unchanged/, 'a repeated work counts once');
is(sql($merged), '9000|9000|8998|1', 'and its records apply in order');
is(ingest(reverse @repeats) . ' ' . sql($merged), '1 1|3|1|1', 'as they do in ingest()');

# The columns that leave the summaries fresh are in none of them.
load($node, $export);
sql('CALL metacan.refresh()');
my $summaries = sql(q{
	SELECT string_agg(format('SELECT md5(string_agg(v::text, '''' ORDER BY v::text)) FROM %s AS v', oid::regclass), ';')
	FROM pg_class WHERE relnamespace = 'metacan'::regnamespace AND relkind IN ('v', 'f')
	  AND (relname LIKE '%\_facts' OR relname IN (SELECT summary FROM metacan.refresh_status))});
my $before = sql($summaries);
sql(q{SELECT metacan.ingest(jsonb_agg(jsonb_build_object('id', work_id) || '{
	"doi": "10.1/x", "keywords": "X", "authors": [{"name": "X"}], "mine": 1,
	"direct_labels": [{"model": "x", "categories": ["sts"]}],
	"screen": {"n_in": 3, "stratum": "x"}, "retraction": {"nature": "x"},
	"machine_scores": {"score_opus": 0.5, "score_gpt": 0.5, "score_spread": 0, "validation_status": "x",
	                   "provisional": false, "baseline": false, "maturity_gate_passed": true, "note": "x"}}'))
	FROM metacan.work_predictions});
is(sql('SELECT bool_or(is_stale) FROM metacan.refresh_status'), 'f', 'other columns leave the summaries fresh');
is(sql("CALL metacan.refresh(force => true); $summaries"), $before, 'and rightly so');

done_testing();
