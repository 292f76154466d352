# The facts and the summaries on a standby, and after a dump and restore.
use strict;
use warnings;

use MetacanTest qw(start_node);
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

my $primary = start_node('primary', init => [ allows_streaming => 1 ]);

sub load
{
	my ($arguments) = @_;

	$primary->safe_psql('postgres',
		"\\set records `metacan-generate $arguments --model-version next --shape export`\n"
		  . "SELECT metacan.ingest(:'records')");
	return;
}

# The size and a digest of each view, as a reader sees it.
sub contents
{
	my ($node, $database) = @_;

	return $node->safe_psql(
		$database, q{SET ROLE viewer;
		SELECT format('SELECT count(*), md5(string_agg(s::text, '''' ORDER BY s::text))
		               FROM metacan.%I AS s', summary)
		FROM metacan.refresh_status ORDER BY summary \gexec});
}

# The release is a registered one, so that a restore must bring its policy back first.
$primary->safe_psql(
	'postgres', q{CREATE ROLE keeper; CREATE ROLE viewer; CALL metacan.setup('keeper');
	CALL metacan.grant_access('viewer', 'reader');
	SELECT metacan.register_release('{"model_version": "next", "rule": "hybrid",
	                                  "codex": {"metaresearch": 0.5, "about_ca_topic": 0.5}}')});
load('--works 200');
$primary->safe_psql('postgres', 'CALL metacan.refresh()');
my $original = contents($primary, 'postgres');
is(scalar(grep { /^[1-9]/ } split /\n/, $original),
	11, 'the four views of the facts and the seven summaries have rows');

my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump';
$primary->safe_psql('postgres', 'CREATE DATABASE restored');
$primary->command_ok([ 'pg_dump', '--format=custom', '--file', $dump, 'postgres' ], 'dump');
$primary->command_ok([ 'pg_restore', '--exit-on-error', '--jobs=2', '--dbname=restored', $dump ],
	'restore');
is(contents($primary, 'restored'), $original, 'they are the same straight after a restore');
$primary->safe_psql('restored', 'CALL metacan.refresh(force => true)');
is(contents($primary, 'restored'), $original, 'and after a refresh there');

load('--works 100 --first 200');
$primary->backup('backup');
my $standby = PostgreSQL::Test::Cluster->new('standby');
$standby->init_from_backup($primary, 'backup', has_streaming => 1);
$standby->start;

my $is_stale = 'SELECT DISTINCT is_stale FROM metacan.refresh_status';
is_deeply(
	[ $standby->psql('postgres', "CALL metacan.refresh(); CALL metacan.refresh(true); $is_stale") ],
	[ 0, 't', '' ],
	'on a standby refresh() returns quietly, though the summaries are stale');
is(contents($standby, 'postgres'), $original, 'and they can be read');

$primary->safe_psql('postgres', 'CALL metacan.refresh()');
$primary->wait_for_catchup($standby);
isnt(contents($primary, 'postgres'), $original, 'the primary refreshes them');
is(contents($standby, 'postgres'), contents($primary, 'postgres'), 'and the standby follows');
is($standby->safe_psql('postgres', $is_stale), 'f', 'and knows that they are fresh');

done_testing();
