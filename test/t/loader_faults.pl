# Bad input loads nothing and says why; --skip-bad loads the rest and loses nothing.
use strict;
use warnings;

use Archive::Tar;
use IO::Compress::Gzip qw(gzip);
use LoaderTest qw(save_file generated_text empty_store load);
use MetacanTest qw(start_node run_loader);
use Test::More;

my $node = start_node('faults', store => 1);
my @lines = split /\n/, generated_text(6);
my @ids = map { /"id":"(W\d+)"/ } @lines;
my $bad = $lines[2] =~ s/("genre_scores_codex":\[)[^,]+,/$1/r;

sub sql
{
	my ($query) = @_;

	return $node->safe_psql('postgres', $query);
}

sub is_refused
{
	my ($name, $message, @arguments) = @_;
	my ($status, undef, $stderr) = load($node, @arguments);

	is($status . '|' . sql('SELECT count(*) FROM metacan.works'), '1|0', "$name loads nothing");
	like($stderr, $message, "$name is explained");
	return;
}

my $good = save_file('good.jsonl', join "\n", @lines);
gzip($good, \my $zipped);
my $archive = Archive::Tar->new;
$archive->add_data('works.jsonl', $lines[0]);
gzip(\$archive->write, \my $zipped_tar);
my %refusals = (
	'a bad line' => [
		"$lines[0]\n\n$bad\n",
		qr/input, line 3, work $ids[2]: "genre_scores_codex" has 8 scores, expected 9; this metacan cannot read a new taxonomy/
	],
	'a bad element' => [ qq({"results":[$lines[0],$bad]}), qr/line 1, element 2, work $ids[2]: "genre_/ ],
	'a wrong type' => [ '{"id":"W1","year":true}', qr/work W1: "year" is a boolean, expected a number/ ],
	'a bad id' => [ '{"id":"A123"}', qr/"id" is "A123", which is not a work id/ ],
	'NaN' => [ '{"id":"W1","x":NaN}', qr/work W1: bad JSON at byte 16, after key "x"/ ],
	'an API error' => [ '{"error":"rate limit"}', qr/error from the API.*rate limit.*\n.*download again/ ],
	'an HTML page' => [ "\n<!DOCTYPE html><html>", qr/an HTML page.*\n.*hint: .*export again/ ],
	'a workbook' => [ "PK\3\4\0\0", qr/zip archive.*\n.*save the sheet as CSV/ ],
	'the older blob' => [
		'{"id":"W1","prediction":{"candidate_union":[],"classifier_version":"1"}}',
		qr/older classifier blob.*\n.*hint: Download/
	],
	'an empty file' => [ '', qr/the file is empty/ ],
	'a cut-off array' => [ "[$lines[0],$lines[1]", qr/ends inside its array of records/ ],
	'a cut-off envelope' => [ qq({"results":[$lines[0]],"meta":{), qr/bad JSON/ ],
	'cut-off gzip' => [ substr($zipped, 0, -20), qr/gzip data is cut off or damaged/ ],
	'text after gzip' => [ "$zipped$lines[0]\n", qr/other bytes follow the gzip data/ ],
	'a damaged second member' => [ $zipped . "\x1F" . substr($zipped, 2), qr/gzip data is cut off or damaged/ ],
	'xz' => [ "\xFD7zXZ\0\0\4", qr/this is xz data.*\n.*xz -dc FILE [|] metacan-load -/ ],
	'zstd' => [ "\x28\xB5\x2F\xFD\4", qr/this is zstd data.*\n.*zstd -dc/ ],
	'bzip2' => [ 'BZh91AY&SY', qr/this is bzip2 data.*\n.*bzip2 -dc/ ],
	'Parquet' => [ "PAR1\x15\0", qr/this is a Parquet file.*\n.*duckdb/ ],
	'a gzipped tar' => [ $zipped_tar, qr/this is a tar archive.*\n.*tar -xf/ ],
	'a bad record in an array of pages' =>
	  [ qq([{"results":[$lines[0]]},\n{"results":[$lines[1],$bad]}]), qr/line 2, element 2, work $ids[2]/ ],
	'an id after too many results' =>
	  [ '{"results":[' . ' ' x 17_000_000 . '{"id":"W2"}],"id":"W1"}', qr/over the limit of 16 MB/ ],
	'a huge record' => [ '{"id":"W1","title":"' . 'x' x 17_000_000, qr/over the limit of 16 MB/ ],
	'a huge cell' => [ qq(id,title\nW1,") . 'x' x 17_000_000, qr/over the limit of 16 MB/ ],
	'deep nesting' => [ '{"id":"W1","x":' . '[' x 100 . ']' x 100 . '}', qr/limit of 64 levels/ ]);
is_refused($_, $refusals{$_}[1], $good, save_file('input', $refusals{$_}[0])) for sort keys %refusals;
is_refused('a missing file', qr/nowhere: could not open: No such file/, $good, 'nowhere');
is(sql('SELECT count(*) FROM metacan.loads'), 0, 'a failed load leaves no history');

# Each kind of damage to a line spares the next one.
my @damaged = (
	'a title', substr($lines[0], 0, 40), '{"id":"W1","routes":', '{"id":"W2"', $bad,
	qq({"id":"W3","title":"\xE9"}));
my $mixed = join '', map { "$damaged[$_]\n$lines[$_]\n" } 0 .. 5;
my ($status, $stdout, $stderr) = load($node, '--skip-bad', save_file('mixed', $mixed));
is($status, 0, '--skip-bad loads');
like($stdout, qr/^12 read: 6 new, 0 changed, 0 unchanged, 6 rejected/, 'all the good records');
like($stderr, qr/warning: skipped .*mixed, line 9, work $ids[2]/, 'and warns of the others');
is( sql('SELECT line, record FROM metacan.rejects ORDER BY record_number'),
	join("\n", map { (2 * $_ + 1) . '|' . $damaged[$_] =~ s/\xE9/\\xE9/r } 0 .. 5),
	'rejects has their text');
is( sql('SELECT work_id, reason FROM metacan.rejects WHERE line = 9'),
	qq($ids[2]|"genre_scores_codex" has 8 scores, expected 9; this metacan cannot read a new taxonomy), 'and the reason');

empty_store($node);
load($node, '--skip-bad', save_file('rows', qq(id;title;year\nW1;"a;b";soon\nW2;c;2000\n)));
is(sql('SELECT record, works_new FROM metacan.rejects JOIN metacan.loads USING (load_id)'),
	'W1;"a;b";soon|1', 'a bad row is kept as CSV');
is((load($node, '--skip-bad', \'{"id":1}', '-'))[0], 1, 'nothing is loaded if all is rejected');
is((load($node, \'{"meta":{},"results":[]}', '-'))[0], 0, 'an empty cohort is no fault');

like((load($node, save_file('members', "$zipped$zipped\0\0")))[1], qr/^12 read/, 'every gzip member is read');
like((load($node, save_file('long', qq({"results":[$lines[0],) . "\n" x 17_000_000 . "$lines[1]]}")))[1],
	qr/^2 read/, 'an envelope may be larger than a record');

# A database that is not ready, and a role that may not load.
sql('CREATE DATABASE bare; CREATE ROLE visitor LOGIN');
like((load($node, '-d', $node->connstr('bare'), $good))[2],
	qr/does not have the extension metacan\n.*CREATE EXTENSION metacan/, 'a missing extension');
$node->safe_psql('bare', 'CREATE EXTENSION metacan');
like((load($node, '-d', $node->connstr('bare'), $good))[2],
	qr/no store\n.*CALL metacan.setup\(\)/, 'a missing store');
like((load($node, '-U', 'visitor', $good))[2], qr/permission denied.*\n.*grant_access/, 'a missing grant');
sql(q{CALL metacan.grant_access('visitor', 'loader')});
($status, undef, $stderr) = run_loader($node, '-U', 'visitor', '--skip-bad', $good, $good, \'{}', '-');
is($status, 0, 'a loader needs no other right') or diag($stderr);

# The command line.
is((load($node, @{$_}))[0], 2, "usage: @{$_}")
  for [], ['--frobnicate'], [ '--jobs', '0', $good ], [ '--encoding', 'klingon', $good ];
like((load($node, '--help'))[1], qr/--skip-bad/, '--help');
like((load($node, '--version'))[1], qr/^metacan-load \d+[.]\d+$/, '--version');
is(join('', load($node, '--quiet', $good)), '0', '--quiet prints nothing');

done_testing();
