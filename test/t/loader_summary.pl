# What a load says and records: predictions, unknown keys, missing works, cohorts and other releases.
use strict;
use warnings;

use LoaderTest qw(save_file generated_text empty_store load);
use MetacanTest qw(start_node);
use Test::More;

my $node = start_node('summary', store => 1);
my @records = split /\n/, generated_text(6);
my @ids = map { /^\{"id":"(W\d+)"/ } @records;
my ($status, $stdout, $stderr);

sub sql
{
	my ($query) = @_;

	return $node->safe_psql('postgres', $query);
}

sub last_load
{
	my ($columns) = @_;

	return sql("SELECT $columns FROM metacan.loads ORDER BY load_id DESC LIMIT 1");
}

sub start_over
{
	empty_store($node);
	sql('SELECT metacan.drop_cohort(cohort) FROM metacan.cohorts');
	return;
}

sub envelope
{
	my ($meta, @places) = @_;

	return qq({"meta": {$meta}, "results": [) . join(',', @records[@places]) . "]}\n";
}

# Predictions.
my $bare = save_file('bare.json', '{"id": "W1", "title": "A"}');
($status, $stdout, $stderr) = load($node, save_file('some', join "\n", @records, '{"id": "W2", "year": 2001}'));
like($stdout, qr/^7 read.*\n6 of the records had a prediction\.\n\z/, 'predictions are counted');
is($stderr . last_load('predictions_read, warnings'), '6|', 'and recorded, with no warning');
($status, undef, $stderr) = load($node, '--quiet', save_file('full', $records[0]), $bare);
like($stderr, qr/\A[^\n]*warning: \Q$bare\E: no record has a prediction\n[^\n]*hint[^\n]*\n\z/,
	'a file without any is named');
is("$status " . last_load('warnings'), "0 $bare: no record has a prediction", 'in the history too');
(undef, undef, $stderr) = load($node, ($bare) x 12);
like($stderr, qr/\A[^\n]*bare.json and 2 more: no record[^\n]*\n[^\n]*\n\z/, 'many such files get one warning');
(undef, undef, $stderr) = load($node, save_file('none', envelope('"query_hash": "abc", "total": 0, "page": 1')));
like($stderr, qr/warning: \S*none: there are no records/, 'as does a file without records');
is(sql('SELECT count(*) FROM metacan.cohorts'), 0, 'which makes no cohort');

# Unknown keys.
(undef, $stdout) = load($node, '-', \qq({"id":"W1","year":1,"mine":1}\n{"id":"W2","year":1,"mine":2,"a\\nb":3}));
like($stdout, qr/^Unknown keys were kept: mine; a b$/m, 'unknown keys are named once');
is(last_load('unknown_keys'), 'mine; a b', 'and recorded');
(undef, $stdout) = load($node, '-', \join '', map { qq({"id":"W1","year":1,"key$_":1}\n) } 1 .. 60);
like($stdout, qr/key49; key50; and others$/m, 'up to a limit');

# Completeness and cohorts.  The loader and ingest() must agree on each input.
my $page = '"query_hash": "abc", "filters": {"q": "ice"}, "total": 4, "per_page": 2, "page"';
my $export = '"query_hash": "abc", "filters": {"q": "ice"}, "truncated": false, "cohort_total"';
my @cases = (
	[ 'a whole export', [ envelope("$export: 3", 0 .. 2) ], '', 'q/abc|3|3|t' ],
	[ 'whole pages', [ envelope("$page: 1", 0, 1), envelope("$page: 2", 2, 3) ], '', 'q/abc|4|4|t' ],
	[
		'pages that repeat one work and skip another',
		[ envelope("$page: 1", 0, 1), envelope("$page: 2", 1, 2) ],
		"the pages are incomplete: they hold 3 of the cohort's 4 works", 'q/abc|3|4|f'
	],
	[
		'an export that lost a record', [ envelope("$export: 3", 0, 1) ],
		"the export is incomplete: it holds 2 of the cohort's 3 works", 'q/abc|2|3|f'
	],
	[
		'an export with more than it promised', [ envelope('"cohort_total": 2', 0 .. 2) ],
		'there are 3 distinct works where "meta" promises 2', ''
	],
	[
		'pages without a hash',
		[ envelope('"total": 4, "page": 1, "sync": "a"', 0, 1), envelope('"total": 4, "page": 2, "sync": "b"', 0, 2) ],
		"the pages are incomplete: they hold 3 of the cohort's 4 works", ''
	],
	[
		'two queries that share a work',
		[ envelope("$export: 2", 0, 1), envelope("$export: 3" =~ s/abc/def/r, 1 .. 3) ],
		'', "q/abc|2|2|t\nq/def|3|3|t"
	],
	[
		'pages whose total fell meanwhile',
		[ envelope("$page: 1", 0, 1), envelope("$page: 2" =~ s/4/3/r, 2) ],
		"the pages are incomplete: they hold 3 of the cohort's 4 works", 'q/abc|3|4|f'
	],
	[
		'a hash that is none', [ envelope('"query_hash": "a b"', 0) ],
		'no cohort was saved, since "query_hash" is not a hash', ''
	],
	[
		'a page that R wrote',
		[ envelope('"query_hash": ["abc"], "total": [3], "page": [1]', 0, 1) ],
		"the pages are incomplete: they hold 2 of the cohort's 3 works", 'q/abc|2|3|f'
	]);
my $cohorts = 'SELECT cohort, works, source_total, is_complete FROM metacan.cohorts ORDER BY 1';
my $content = 'SELECT fingerprint, definition, model_version FROM metacan.cohorts ORDER BY cohort';

for my $case (@cases)
{
	my ($name, $envelopes, $warning, $expected) = @$case;
	my $is_short = $warning =~ /incomplete/ ? 't' : 'f';

	start_over();
	($status, undef, $stderr) = load($node, map { save_file("page$_", $envelopes->[$_]) } keys @$envelopes);
	is(join('', $status, $stderr =~ /warning: .*?: (.*)/g), "0$warning", "$name: the warning");
	is(last_load('is_truncated') . sql($cohorts), "$is_short$expected", 'the history and the cohort');
	my $loaded = sql("$cohorts; $content");

	start_over();
	$node->psql('postgres', 'SELECT metacan.ingest($j$[' . join(',', @$envelopes) . ']$j$)', stderr => \$stderr);
	is(join('', $stderr =~ /(?:WARNING|ERROR): +(.*)/g) . sql("$cohorts; $content"),
		"$warning$loaded", 'ingest() agrees');
}

start_over();
load($node, save_file('page', envelope("$page: 1", 0, 1)));
is(last_load('is_truncated, cohort_total'), 't|4', 'a first page is not the whole cohort');
(undef, $stdout, $stderr) = load($node, save_file('page', envelope("$page: 2", 2, 3)));
like("$stderr$stdout", qr/\A2 read.*^Cohort q\/abc has 4 works\.$/ms, 'a later load completes it');
(undef, $stdout, $stderr) = load($node, save_file('export', envelope("$export: 3", 0, 1, 4)));
like("$stderr$stdout", qr/q\/abc loses 2 works.*^Cohort q\/abc has 3 works\.$/ms, 'a later whole export replaces it');
(undef, undef, $stderr) =
  load($node, '--skip-bad', save_file('page', envelope('"cohort_total": 2', 0, 1) =~ s/"year":\d+/"year":"x"/r));
like($stderr, qr/it holds 1 of the cohort's 2 works/, 'a rejected record is a missing work');

# Another release.
start_over();
load($node, '-', \generated_text(4));
my $other = generated_text(4, '--release', 'v1');
(undef, $stdout) = load($node, '-', \$other);
like($stdout, qr/4 changed.*do not show its predictions\.\nTo switch[^\n]*\n\z/s,
	'another release with the same metadata changes nothing that is shown');
(undef, $stdout) = load($node, '-', \($other =~ s/"cited_by":\d+/"cited_by":77777/r =~ s/"lang":"/"lang":"x/r));
like($stdout, qr/^The metadata of 1 work changed: cited_by, lang$/m, 'other metadata is named');
like($stdout, qr/the current release's views and summaries show those changes/, 'with what it means');
is(sql("SELECT cited_by FROM metacan.work_predictions WHERE work_id = '$ids[0]'"), 77_777, 'which is so');

done_testing();
