# What a release stored opens whole in this build, and an upgraded catalog equals a fresh one.
use strict;
use warnings;

use Catalog qw(catalog_of differences);
use IO::Uncompress::Gunzip qw(gunzip);
use MetacanTest qw(start_node generate_works);
use Operations qw(new_database sql run_in output_of restore_errors load fill_store code_audit
  digest_query documented run_documented);
use PostgreSQL::Test::Utils;
use Test::More;

$ENV{PGTZ} = 'UTC';

my $node = start_node('upgrade');
my ($upgrade) = documented('Upgrade');

sub restore
{
	my ($name, $dump) = @_;
	my $database = new_database($node, $name);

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

# Printing a definition and parsing it again can reword it, so both sides go through a dump.
my $restored_catalog = catalog_of(restore('current', output_of($filled, 'pg_dump')));

# The dump of each released version records its routines, and a digest of each view, in schema frozen.
for my $stored (1)
{
	my $name = "store_$stored";

	gunzip("test/data/store-$stored.sql.gz", \my $old_dump) or BAIL_OUT("test/data/store-$stored.sql.gz is missing");
	my $old = restore($name, $old_dump);
	run_documented($old, $upgrade);

	my @views = map { [ split /\|/x ] } split /\n/x, sql($old, 'TABLE frozen.views');
	is(join(' ', map { $_->[0] } grep { $_->[2] =~ /^0[ ]/x } @views), '', "$name: no view is empty");

	# The facts came later, and have rows of their own in refresh_status.
	$_->[0] .= q{ WHERE summary !~ '_facts$'} for grep { $_->[0] eq 'metacan.refresh_status' } @views;
	my @digests = split /\n/x, sql($old, join ';', map { digest_query(@{$_}) } @views);
	is_deeply({ map { $views[$_][0] => $digests[$_] } 0 .. $#views },
		{ map { $_->[0] => $_->[2] } @views }, "$name: its " . @views . ' views show what they showed');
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
	is(differences(catalog_of($old, 'DROP SCHEMA frozen CASCADE'), $restored_catalog),
		'', "$name: its catalog is that of a fresh store")
	  or diag 'A change to the store needs a migration; see docs/contributing.md.';

	load($old, '-U', 'etl', generate_works(10, '--first', 10));
	code_audit($old, 'bo', 'pilot', 1);
	is(sql($old, 'SELECT count(*) FROM metacan.works; SELECT count(*) FROM metacan.audit_history'),
		"26\n11", "$name: loading and auditing go on");
}

for my $installed (split /\n/x,
	sql($node, q{SELECT version FROM pg_available_extension_versions WHERE name = 'metacan'}))
{
	my $old = new_database($node, 'old');

	sql($old, "CREATE EXTENSION metacan VERSION '$installed'; $set_up");
	run_documented($old, $upgrade);
	is(differences(catalog_of($old), $fresh_catalog), '', "version $installed, updated, is as a fresh one");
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
