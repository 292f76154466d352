# Every shape that users download gives the same works, and overlapping files merge.
use strict;
use warnings;

use IO::Compress::Gzip qw(gzip);
use JSON::PP;
use LoaderTest qw(save_file generated_text empty_store load digest row_versions);
use MetacanTest qw(start_node run_loader);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_node('shapes', store => 1);
my %text = map { $_ => generated_text(300, '--gaps', '--shape', $_) }
  qw(single cohort export works-page csv csv27);
my %file = map { $_ => save_file("$_.data", $text{$_}) } keys %text;
my @lines = split /\n/, $text{single};

sub sql
{
	my ($query) = @_;

	return $node->safe_psql('postgres', $query);
}

sub fresh_digest
{
	my ($expression, @arguments) = @_;

	empty_store($node);
	my ($status, undef, $stderr) = load($node, @arguments);
	return $status == 0 ? digest($node, $expression) : $stderr;
}

# The real records, against jsonb's own reading of their files.
my ($status, $stdout, $stderr) = run_loader($node, 'test/data/works');
is($stdout, "5 read: 5 new, 0 changed, 0 unchanged, 0 rejected\n5 of the records had a prediction.\n",
	'a folder loads');
for my $path (glob 'test/data/works/*.json')
{
	my $json = slurp_file($path);
	is(sql("SELECT metacan.work_json(r ->> 'id') = r FROM CAST(\$j\$$json\$j\$ AS jsonb) AS r"),
		't', "$path comes back");
}
is(sql('SELECT bool_or(is_stale) FROM metacan.refresh_status'), 'f', 'the summaries are fresh');
is(sql(q{SELECT reltuples FROM pg_class WHERE oid = 'metacan_store.works'::regclass}),
	5, 'the tables are analysed');

# Each shape against the single-work one, in what they share.
my $everywhere = q{doi, title, year, lang, type, venue, topic, field, cited_by, is_retracted,
	has_abstract, record -> 'routes'};
my $not_on_works_page = q{ca_institutions, funders, keywords, score_opus, score_gpt, score_spread,
	validation_status, label_agreement,
	ARRAY(SELECT d FROM metacan.direct_labels AS d WHERE d.work_id = works.work_id)};
my $with_prediction = "ROW($everywhere, $not_on_works_page, record -> 'prediction')";
my %shared = (
	cohort => "ROW($with_prediction, retraction_nature, screen_n_in)",
	export => $with_prediction,
	csv => $with_prediction,
	csv27 => "ROW($everywhere, $not_on_works_page)",
	'works-page' => "ROW($everywhere, retraction_nature, record #> '{screen,gpt,tier}')");
my $whole = fresh_digest(undef, $file{single});
my %expected = map { $_ => digest($node, $shared{$_}) } keys %shared;
like($whole, qr/^300\|/, 'JSON Lines loads');
is(fresh_digest($shared{$_}, $file{$_}), $expected{$_}, "$_ gives the same values")
  for sort keys %shared;

# The same records, packaged otherwise.
my $json = JSON::PP->new->utf8->pretty->allow_bignum;
my $array = '[' . join(",\n", @lines) . ']';
gzip(\$text{single}, \my $zipped);
my %packagings = (
	'an array' => $array,
	'an envelope with meta last' => qq({"results": $array, "meta": {"results": [1]}}),
	'pages in one file' =>
	  join('', map { qq({"meta":{},"results":[$_]}\n) } @lines),
	'pretty-printed records' =>
	  join('', map { $json->encode($json->decode($_)) } @lines[ 0 .. 9 ]) . join("\n", @lines[ 10 .. 299 ]),
	'gzip' => $zipped,
	'a BOM, CRLF and empty lines' => "\xEF\xBB\xBF" . join("\r\n\r\n", @lines),
	'ids as URLs' => $text{single} =~ s{^\{"id":"W}{\{"id":"https://openalex.org/w}gmr);
is(fresh_digest(undef, save_file('packaged.csv', $packagings{$_})), $whole, "$_ loads")
  for sort keys %packagings;
is(fresh_digest(undef, '-', \$zipped), $whole, 'standard input loads');

# The loader ranks on the client, so compare that too.
my $ranking = q{ROW(record, (SELECT p FROM metacan.work_predictions AS p WHERE p.work_id = works.work_id))};
my $loaded = digest($node, $ranking);
empty_store($node);
sql("SELECT metacan.ingest(\$j\$$array\$j\$)");
is(digest($node, $ranking), $loaded, 'ingest() gives the same');

# Poorer shapes after the richest.
my $versions = row_versions($node);
for my $shape (qw(single export works-page csv csv27))
{
	(undef, $stdout) = load($node, $file{$shape});
	like($stdout, qr/^300 read: 0 new, 0 changed, 300 unchanged/, "$shape adds nothing");
}
is(row_versions($node), $versions, 'and no row was rewritten');
load($node, $file{cohort});
is(digest($node, q{record - 'authors'}), $whole, 'a cohort page only adds its authors');

# Two seeds give the same ids other values.
my $later = save_file('later', generated_text(200, '--first', 200, '--seed', 2));
my $earlier_part = save_file('earlier', join "\n", @lines[ 0 .. 199 ]);
my $leaves = q{ROW(title, year, funders, (SELECT ROW(year, field) FROM metacan.work_predictions AS p
	WHERE p.work_id = works.work_id), record -> 'prediction')};
my $later_wins = fresh_digest($leaves, $earlier_part, $later);
is(fresh_digest($leaves, '--jobs', $_, $file{single}, $later), $later_wins,
	"the later file wins, with --jobs $_")
  for 1, 2, 7;
is(sql('SELECT records_read, works_new, works_changed, works_unchanged FROM metacan.loads'),
	'500|400|0|0', 'a work counts once');
$versions = row_versions($node);
load($node, $file{single}, $later);
is(row_versions($node), $versions, 'overlapping files rewrite no row the second time');
(undef, $stdout) = load($node, $file{single});
like($stdout, qr/0 new, 100 changed, 200 unchanged/, 'changes are counted');

# Enough to span several flushes, with every work in two of them.
my $many = join '', map { qq({"id":"W$_","title":"@{[ 'x' x 2700 ]}","year":1}\n) } 1 .. 12_000;
empty_store($node);
(undef, $stdout) = load($node, save_file('many', $many . $many =~ s/"year":1/"year":2/gr));
like($stdout, qr/^24000 read: 12000 new, 0 changed, 0 unchanged, 0 rejected, 12000 merged/,
	'a long overlap is counted');
is(sql('SELECT count(*) FROM metacan.works WHERE year = 2'), 12_000, 'and its later half wins');

# Releases.
empty_store($node);
load($node, $file{single});
(undef, $stdout) = load($node, '-', \generated_text(5, '--release', 'v1'));
like($stdout, qr/Release 'codex-gemma-dda1882f352a' is not the current one/, 'another release is named');
($status, undef, $stderr) = load($node, '-', \generated_text(5, '--model-version', "it's new"));
is($status, 0, 'an unknown release loads');
like($stderr, qr/warning: release "it's new" is not known/, 'with a warning');
sql(q{SELECT metacan.register_release(
	'{"model_version": "mine", "rule": "hybrid", "codex": {"metaresearch": 0.2}}')});
load($node, '-', \generated_text(50, '--first', 1000, '--model-version', 'mine'));
is( sql(q{SELECT count(*) FROM metacan_store.predictions
	WHERE metacan.field(prediction, 'model_version') = 'mine'
	  AND conflict_score = metacan.conflict_score(prediction)}),
	50, 'a registered release is ranked by its policy');

# Truncated exports.
my %truncated = (
	JSON => qq({"meta":{"truncated":true,"cohort_total":4321},"results":$array}),
	CSV => $text{csv} . "# TRUNCATED: cohort has 4321 works; narrow it, or page, to get all\n");
for my $format (sort keys %truncated)
{
	empty_store($node);
	($status, undef, $stderr) = load($node, '--quiet', save_file('cut', $truncated{$format}));
	is($status, 0, "a truncated $format export loads");
	like($stderr, qr/warning: .*truncated: it holds 300 of the cohort's 4321 works/, 'with both counts');
	is(sql('SELECT works_new, is_truncated, cohort_total FROM metacan.loads'),
		'300|t|4321', 'and loads records it');
}

done_testing();
