# What a release stored opens whole in this build, and an upgraded catalog equals a fresh one.
use strict;
use warnings;

use Catalog qw(catalog_of differences);
use IO::Uncompress::Gunzip qw(gunzip);
use MetacanTest qw(start_node generate_works);
use Operations qw(new_database sql try_as run_in output_of restore_errors load fill_store code_audit
  digest_query documented run_documented);
use PostgreSQL::Test::Utils;
use Released qw(why_no_release start_released_node install_build);
use Test::More;

$ENV{PGTZ} = 'UTC';

my $node = start_node('upgrade');
my ($upgrade) = documented('Upgrade');

sub restore
{
	my ($server, $name, $dump) = @_;
	my $database = new_database($server, $name);

	is(restore_errors($database, $dump), '', "$name restores without a message");
	return $database;
}

# A program that worked may use these routines.  Later versions may append arguments.
my $signatures = q{
	SELECT format('%s %s(%s', proname, prorettype::regtype, pg_get_function_arguments(oid)) AS signature
	FROM pg_proc WHERE pronamespace = 'metacan'::regnamespace
	UNION ALL
	SELECT oid::regoperator::text FROM pg_operator WHERE oprnamespace = 'metacan'::regnamespace};

sql($node, 'CREATE ROLE metacan_owner');
my $set_up = q{CALL metacan.setup(owner => 'metacan_owner')};
my $fresh = new_database($node, 'fresh');
sql($fresh, "CREATE EXTENSION metacan; $set_up");
my $fresh_catalog = catalog_of($fresh);

my $filled = new_database($node, 'filled', 'fresh');
fill_store($filled, 10);

run_documented($fresh, $upgrade);
is(differences(catalog_of($fresh), $fresh_catalog), '', 'an upgrade with nothing to do changes nothing');

# The frozen digests cover what users built in schema public.
my $without_own_objects = 'SET client_min_messages = warning; DROP SCHEMA public CASCADE';

# Calls into the library by the catalog of a release, until ALTER EXTENSION, must not mistake their arguments.
my $symbols = q{
	SELECT DISTINCT prosrc, pg_get_function_result(oid) || ' of ' || oidvectortypes(proargtypes)
	FROM pg_proc WHERE probin = '$libdir/metacan'};

sub check_symbols
{
	my ($old, $version) = @_;
	my %is_current = map { $_ => 1 } split /\n/x, sql($fresh, $symbols);
	my @others = map { (split /\|/x)[0] } grep { !$is_current{$_} } split /\n/x, sql($old, $symbols);
	my @unguarded = grep {
		try_as($old, undef, qq{CREATE FUNCTION pg_temp.f() RETURNS void AS 'metacan', '$_' LANGUAGE C; SELECT pg_temp.f()})
		  !~ /HINT:[ ]+Run[ ]ALTER[ ]EXTENSION/x
	} @others;

	is("@unguarded", '', "each C function of $version is as it was, or asks for the update");
	return;
}

my $note_last_refresh = 'CREATE TABLE frozen.last_refresh AS TABLE metacan_store.summaries';
my $citation_of_1_1 = 'Sofi-Mahmudi, A. MétaCan, cohort q/0123456789ab (8 works). Retrieved 2026-12-31. https://example.org/q/0123456789ab';

# The dump of each released version records its routines, and a digest of each view, in schema frozen.
sub check_upgraded
{
	my ($old, $peer_catalog, $name) = @_;
	my @views = map { [ split /\|/x ] } split /\n/x, sql($old, 'TABLE frozen.views');

	is(join(' ', map { $_->[0] } grep { $_->[2] =~ /^0[ ]/x } @views), '', "$name: no view is empty");

	# An upgrade refreshes, and may add summaries.  All else in refresh_status stays.
	$_->[0] = '(SELECT summary, b.refreshed_at, b.seconds, s.rows, is_stale, schedule, last_run_at, last_error '
	  . 'FROM metacan.refresh_status AS s JOIN frozen.last_refresh AS b USING (summary)) AS status'
	  for grep { $_->[0] eq 'metacan.refresh_status' } @views;

	# A citation has since gained words, which the test of cohorts checks.  The digest needs those of 1.1.
	$_->[1] =~ s/citation/CASE WHEN citation <> '' THEN \$\$$citation_of_1_1\$\$ END/x for @views;
	my @digests = split /\n/x, sql($old, join ';', map { digest_query(@{$_}) } @views);
	is(join(' ', map { $views[$_][0] } grep { $digests[$_] ne $views[$_][2] } 0 .. $#views),
		'', "$name: its " . @views . ' views show what they showed');
	is( sql(
			$old, q{
			SELECT rows = (SELECT count(*) FROM metacan.work_predictions) AND rows > 0
			FROM metacan.refresh_status WHERE summary = 'work_facts'}),
		't',
		"$name: its facts are built, and counted");
	is( sql(
			$old, qq{
			SELECT signature FROM frozen.signatures AS f
			WHERE NOT EXISTS (SELECT FROM ($signatures) AS s WHERE s.signature ^@ f.signature)}),
		'',
		"$name: its routines and operators are all still there");
	is(differences(catalog_of($old, "DROP SCHEMA frozen CASCADE; $without_own_objects"), $peer_catalog),
		'', "$name: its catalog is that of a fresh store")
	  or diag 'A change to the store needs a migration; see sql/README.md.';

	my $counts = 'SELECT count(*) FROM metacan.works; SELECT count(*) FROM metacan.audit_history';
	my ($works, $answers) = split /\n/x, sql($old, $counts);
	load($old, '-U', 'etl', generate_works(10, '--first', 100));
	code_audit($old, 'bo', 'pilot', 1);
	is(sql($old, $counts), ($works + 10) . "\n" . ($answers + 1), "$name: loading and auditing go on");
	return;
}

# Printing a definition and parsing it again can reword it, so both sides go through a dump.
my $peer_dump = output_of($filled, 'pg_dump');
sql($filled, q{CREATE ROLE researcher; CALL metacan.grant_access('researcher', 'analyst')});

for my $release (
	{ version => '1.0', dump => 'store-1.sql.gz', peer => $peer_dump },
	{ version => '1.1', dump => 'store-2.sql.gz', peer => output_of($filled, 'pg_dump') })
{
	my $version = $release->{version};
	my $peer_catalog = catalog_of(restore($node, 'peer', $release->{peer}), $without_own_objects);

	gunzip("test/data/$release->{dump}", \my $dump) or BAIL_OUT("test/data/$release->{dump} is missing");
	my $restored = restore($node, 'restored', $dump);
	sql($restored, $note_last_refresh);
	run_documented($restored, $upgrade);
	check_upgraded($restored, $peer_catalog, "$version, from its dump");

  SKIP:
	{
		my $reason = why_no_release($version);
		skip $reason, 1 if $reason;

		my $released = start_released_node("released_$version", $version);
		sql($released, "CREATE ROLE $_ LOGIN") for qw(metacan_owner analyst etl ada bo researcher);
		my $in_place = restore($released, 'in_place', $dump);
		my $empty = new_database($released, 'empty');
		sql($empty, "CREATE EXTENSION metacan; $set_up");
		sql($in_place, $note_last_refresh);
		install_build($released, 'current');
		check_symbols($in_place, $version);
		run_documented($in_place, $upgrade);
		check_upgraded(restore($released, 'again', output_of($in_place, 'pg_dump')), $peer_catalog,
			"$version, in place");
		run_documented($empty, $upgrade);
		is(differences(catalog_of($empty), $fresh_catalog), '', "$version, empty: its catalog is that of a fresh store");
		$released->stop;
	}
}

# The comparison sees each kind of thing that an update script could forget.
my %drifts = (
	'predictions_labels; Type: INDEX' => 'DROP INDEX metacan_store.predictions_labels',
	'releases; Type: TABLE' => 'ALTER TABLE metacan_store.releases ALTER is_current DROP NOT NULL',
	'work_votes; Type: VIEW' => 'ALTER VIEW metacan.work_votes RENAME strength TO force',
	'try_prediction(text); Type: FUNCTION' => 'ALTER FUNCTION metacan.try_prediction(text) PARALLEL UNSAFE',
	'@~; Type: OPERATOR' =>
	  'ALTER OPERATOR metacan.@~ (metacan.prediction, metacan.labelset) SET (RESTRICT = NONE)',
	'TYPE labelset; Type: COMMENT' => 'COMMENT ON TYPE metacan.labelset IS NULL',
	'TABLE releases; Type: ACL' => 'REVOKE ALL ON metacan.releases FROM PUBLIC',
	'members and access rules' => 'ALTER EXTENSION metacan DROP FUNCTION metacan.scores');
my $found = differences(catalog_of($fresh, join ';', values %drifts), $fresh_catalog);
like($found, qr/^\Q$_\E/mx, "the comparison notices: $drifts{$_}") for sort keys %drifts;

sql($filled, q{CREATE OR REPLACE VIEW metacan_store.version AS SELECT 1000 AS version, text '' AS code_digest});
my $newer = qr/store[ ]has[ ]version[ ]\d+,[ ]which[ ]is[ ]newer.*Install[ ]a[ ]later/sx;
for my $write (
	'CALL metacan.setup()', 'CALL metacan.refresh()',
	q{SELECT metacan.ingest('{"id": "W1"}')}, q{SELECT metacan.delete_works('{W1}')},
	q{SELECT metacan.draw_audit('more', 'sts', 1, 1)},
	q{SELECT metacan.record_verdict(audit, work_id, 'no') FROM metacan.audit_queue},
	q{SELECT metacan.drop_audit('pilot', force => true)},
	q{CALL metacan.grant_access('ada', 'reader')})
{
	like(($node->psql('filled', $write))[2], $newer, "a newer store refuses $write");
}
like((run_in($filled, 'metacan-load', 'test/data/works'))[2], $newer, 'and refuses the loader');

done_testing();
