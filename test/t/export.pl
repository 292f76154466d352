# metacan-export: what it writes loads again as the same works, and a failure leaves no file.
use strict;
use warnings;

use IPC::Run ();
use MetacanTest qw(start_node generate_works);
use Operations qw(new_database sql run_in output_of load);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_node('store', store => 1);
my $folder = PostgreSQL::Test::Utils::tempdir();
my @as_reader = qw(metacan-export --username=reader);

my $fingerprint = q{
	SELECT metacan.save_cohort('all', ARRAY(SELECT work_id FROM metacan.works));
	SELECT fingerprint FROM metacan.cohorts WHERE cohort = 'all'};
my $records = q{
	SELECT md5(string_agg(metacan.work_json(work_id)::text, '' ORDER BY work_id)) FROM metacan.works};

sub files
{
	return [ sort grep { !/^[.]/x } slurp_dir($folder) ];
}

load($node, '--no-refresh', 'test/data/works', 'test/data/awkward_works.jsonl',
	generate_works(1200, qw(--gaps --seed 26)), generate_works(50, qw(--shape cohort --first 2000)));
load($node, '--no-refresh', generate_works(3, qw(--gaps --seed 26 --model-version other)));
my $works = sql($node, 'SELECT count(*) FROM metacan.works');
my $saved = sql($node, $fingerprint);

# The reader's own settings must not change a digit.
sql($node, q{
	CREATE ROLE reader LOGIN; CREATE ROLE outsider LOGIN; CALL metacan.grant_access('reader', 'reader');
	ALTER ROLE reader SET extra_float_digits = -5; ALTER ROLE reader SET client_encoding = 'LATIN1'});

my $empty = new_database($node, 'empty');
sql($empty, 'CREATE EXTENSION metacan; CALL metacan.setup()');
for my $format (qw(jsonl csv))
{
	my $path = "$folder/all.$format";
	my $copy = new_database($node, 'copy', 'empty');

	is_deeply([ run_in($node, @as_reader, '--cohort=all', '-o', $path) ],
		[ 0, '', "$works works exported as $format\n" ], "$format: a reader exports a cohort");
	load($copy, '--no-refresh', $path);
	is(sql($copy, $fingerprint), $saved, "$format: it loads with the same fingerprint");
	is(sql($copy, $records), sql($node, $records), "$format: and as the same records") if $format eq 'jsonl';
	ok(output_of($node, @as_reader, '--format', $format) eq slurp_file($path),
		"$format: the whole store gives the same bytes on standard output");
	unlink $path;
}

my ($header) = split /\n/x, slurp_file(generate_works(1, qw(--shape csv)));
is(output_of($empty, qw(metacan-export --format csv)), "\xEF\xBB\xBF$header\n",
	'an empty store gives a byte-order mark and the site\'s header');
like(output_of($node, @as_reader, '--format=csv'), qr/^"W1","[^"]+","'[ ]=1[+]1",2020,/mx, 'a formula is guarded');

my $other = output_of($node, @as_reader, '--release=other');
is(scalar(() = $other =~ /"model_version"/gx), scalar(() = $other =~ /"model_version":[ ]"other"/gx),
	'another release comes alone');
is(scalar(() = $other =~ /"prediction":null/gx),
	$works - sql($node, q{SELECT count(*) FROM metacan.predictions WHERE model_version = 'other'}),
	'and the works that it lacks have no prediction');

sql($node, q{
	SELECT metacan.save_cohort('it''s', '{W1, W2, W2056717482}'); CALL metacan.use_release('other');
	SELECT metacan.delete_works('{W1}'), metacan.ingest('{"id": "W2", "year": 1999}')});
my (undef, $members, $warning) = run_in($node, @as_reader, '--quiet', "--cohort=it's");
is_deeply([ $members =~ /"id":[ ]?"(W\d+)"/gx ], [qw(W2 W2056717482)], 'a cohort gives its members');
like($members, qr/"metacan-v3-hybrid/x, 'in its own release');
like($warning, qr/warning:[ ]cohort[ ]"it's".*1[ ]changed,[ ]and[ ]1[ ]gone/x, 'and warns of what has changed');

load($node, '--no-refresh', '-', \'{"meta": {"query_hash": "abc", "total": 5}, "results": [{"id": "W3"}]}');
like((run_in($node, @as_reader, '--cohort=q/abc'))[2], qr/incomplete:[ ]it[ ]has[ ]1[ ]of[ ]the[ ]site's[ ]5/x,
	'or is missing');

# The exporter is held up by its full pipe, part of the way through, while every work is changed.
local @ENV{qw(PGHOST PGPORT PGDATABASE)} = ($node->host, $node->port, 'postgres');
my $before = output_of($node, @as_reader);
open my $pipe, '-|', @as_reader, '--quiet' or BAIL_OUT("cannot run metacan-export: $!");
my $during = readline $pipe;
sql($node, 'UPDATE metacan_store.works SET cited_by = 123456');
$during .= join '', readline $pipe;
ok(close($pipe) && $during eq $before, 'all rows come from one snapshot');

# The timeouts of an interactive role end neither a wait for a lock nor a wait for a slow reader.
sql($node, q{
	CREATE ROLE hasty LOGIN; CALL metacan.grant_access('hasty', 'reader');
	SELECT format('ALTER ROLE hasty SET %s = 200', name) FROM pg_settings
	WHERE name ~ '^(statement|lock|transaction|idle_.*session)_timeout$' \gexec});
$before = output_of($node, @as_reader);
my $locker = IPC::Run::start(
	[ qw(psql -Xqc), q{
		BEGIN; LOCK metacan_store.works;
		DO $$ BEGIN
			WHILE NOT EXISTS (SELECT FROM pg_locks WHERE NOT granted) LOOP PERFORM pg_sleep(0.01); END LOOP;
			PERFORM pg_sleep(0.4);
		END $$; COMMIT} ]);
$node->poll_query_until('postgres', q{SELECT count(*) = 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'});
ok(output_of($node, 'bash', '-c', 'metacan-export -U hasty | { head -c 1; sleep 0.4; cat; }') eq $before,
	'a role\'s timeouts do not end its export');
$locker->finish;

my $kept = "$folder/kept";
append_to_file($kept, 'old');
chmod 0640, $kept and symlink $kept, "$folder/link" or BAIL_OUT("cannot make a link: $!");
output_of($node, @as_reader, '-o', "$folder/link");
is_deeply([ files(), -l "$folder/link", (stat $kept)[2] & oct '777', substr slurp_file($kept), 0, 1 ],
	[ [qw(kept link)], 1, oct '640', '{' ], 'a file is replaced through a link, and keeps its permissions');
unlink $kept, "$folder/link";

append_to_file($kept, 'as it was');
for my $failure (
	[ 1, qr/cohort[ ]"none"[ ]does[ ]not[ ]exist/x, '--cohort=none' ],
	[ 1, qr/release[ ]"none"[ ]is[ ]not[ ]loaded/x, '--release=none' ],
	[ 1, qr/permission[ ]denied.*\n.*grant_access/x, '--username=outsider' ],
	[ 1, qr/"template1"[ ]has[ ]no[ ]store/x, '--dbname=template1' ],
	[ 1, qr/missing.file":[ ]No[ ]such[ ]file/x, "--output=$folder/missing/file" ],
	[ 1, qr/Is[ ]a[ ]directory/x, "--output=$folder" ],
	[ 1, qr/cannot[ ]be[ ]written[ ]to[ ]a[ ]pipe/x, '--format=xlsx', '--output=-' ],
	[ 2, qr/--format[ ]"pdf"[ ]is[ ]unknown/x, '--format=pdf' ],
	[ 2, qr/plain[ ]jsonl.*"[.]gz"/x, "--output=$folder/all.csv.gz" ],
	[ 2, qr/plain[ ]csv.*"[.]xlsx"/x, "--output=$folder/all.xlsx", '--format=csv' ],
	[ 2, qr/unexpected[ ]argument[ ]"all"/x, 'all' ])
{
	my ($expected, $message, @arguments) = @{$failure};
	my ($status, undef, $stderr) = run_in($node, @as_reader, '-o', $kept, @arguments);

	like(($status >> 8) . " $stderr", qr/\A$expected[ ].*$message/x, "refused: $arguments[0]" =~ s/\Q$folder\E//rx);
}

for my $format (qw(jsonl csv xlsx ris))
{
	my ($status, undef, $stderr) =
	  run_in($node, 'bash', '-c', 'ulimit -f 100; exec "$@"', 'bash', @as_reader, '--format', $format, '-o', $kept);

	like("$status $stderr", qr/\A256[ ].*kept":[ ]File[ ]too[ ]large/x, "$format: a write fails");
}

# A work's line is made to take a minute, so that the export is ended while its draft exists.
sql($node, q{
	CREATE OR REPLACE FUNCTION metacan_store.export_columns(format text) RETURNS text
	LANGUAGE sql RETURN 'pg_sleep(60)'});
my $sleeping = q{FROM pg_stat_activity WHERE wait_event = 'PgSleep'};
for my $end (qw(INT TERM server))
{
	local $SIG{INT} = 'DEFAULT';
	my $export = IPC::Run::start([ @as_reader, '-o', $kept ], '2>', \my $stderr);

	$node->poll_query_until('postgres', "SELECT count(*) = 1 $sleeping");
	like("@{ files() }", qr/\Akept[ ]kept[.]partial-\w+\z/x, "$end: the export has a draft");
	$end eq 'server' ? sql($node, "SELECT pg_terminate_backend(pid) $sleeping") : $export->signal($end);
	ok(!$export->finish && $node->poll_query_until('postgres', "SELECT count(*) = 0 $sleeping"),
		"$end: it fails, and the server stops work");
}
is_deeply([ files(), slurp_file($kept) ], [ ['kept'], 'as it was' ], 'no failure left a file, or changed one');

done_testing();
