# pg_upgrade from this PostgreSQL to that of $METACAN_NEW_PG_CONFIG keeps data and indexes.
use strict;
use warnings;

use Cwd ();
use MetacanTest qw(start_node generate_works load_works);
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

plan skip_all => 'METACAN_NEW_PG_CONFIG does not name a newer PostgreSQL'
  unless $ENV{METACAN_NEW_PG_CONFIG};

my $new_install = PostgreSQL::Test::Utils::tempdir();
{
	local $ENV{PG_CONFIG} = $ENV{METACAN_NEW_PG_CONFIG};
	system_or_bail('src/tools/server/install-privately', $new_install);
}

# Both clusters must agree on checksums, and the default changed in 18.
my @initdb = (extra => [ '--encoding=UTF8', '--no-locale', '--data-checksums' ]);
my $old = start_node('old', store => 1, init => \@initdb);
my $new = PostgreSQL::Test::Cluster->new('new', install_path => $new_install);
$new->init(@initdb);

load_works($old, 'test/data/works', generate_works(5000));
$old->safe_psql(
	'postgres', q{
	CREATE EXTENSION amcheck;
	CREATE TABLE mine AS SELECT work_id, prediction FROM metacan.predictions;
	CREATE INDEX mine_btree ON mine (prediction);
	CREATE INDEX mine_hash ON mine USING hash (prediction);
	CREATE INDEX mine_gin ON mine USING gin (prediction);
});

sub query
{
	my ($node, $sql) = @_;
	return $node->safe_psql('postgres', "SET search_path = public, metacan; $sql");
}

# The row count and a digest of every view that the extension and its store offer.
sub view_digests
{
	my ($node) = @_;
	my @views = split /\n/x, query($node, q{SELECT viewname FROM pg_views WHERE schemaname = 'metacan'});

	return {
		map {
			$_ => query($node,
				"SELECT count(*), md5(string_agg(v::text, '' ORDER BY v::text)) FROM metacan.$_ v")
		} @views
	};
}

my $before = view_digests($old);
like($before->{works}, qr/^5005\|/x, 'the old cluster has the works');
my $old_bindir = query($old, q{SELECT setting FROM pg_config WHERE name = 'BINDIR'});
$old->stop;

# pg_upgrade writes into its working directory.
my $project = Cwd::getcwd();
chdir $new_install or BAIL_OUT("cannot enter $new_install: $!");
ok(run_log(
	[
		"$new_install/bin/pg_upgrade", '--no-sync',
		'--old-bindir' => $old_bindir,
		'--old-datadir' => $old->data_dir,
		'--old-port' => $old->port,
		'--new-bindir' => "$new_install/bin",
		'--new-datadir' => $new->data_dir,
		'--new-port' => $new->port,
		'--socketdir' => $new->host
	]),
	'pg_upgrade from ' . $old->pg_version . ' to ' . $new->pg_version)
  or BAIL_OUT(join "\n",
	map { substr slurp_file($_), -1000 } glob $new->data_dir . '/pg_upgrade_output.d/*/log/*dump_*.log');
chdir $project or BAIL_OUT("cannot enter $project: $!");
$new->start;

is_deeply(view_digests($new), $before, 'every view has the same rows');

command_ok(
	[ "$new_install/bin/pg_amcheck", '--heapallindexed', '--parent-check', $new->connstr('postgres') ],
	'amcheck finds every table and B-tree sound');

# amcheck has no check of hash indexes, and of GIN only from 18, so compare them with a scan.
my %searches = (
	mine_gin => q{SELECT count(*) FROM mine WHERE prediction @~ 'metaresearch'},
	mine_hash => q{SELECT count(*) FROM mine a JOIN mine b USING (prediction)});
query($new, 'DROP INDEX mine_btree');
for my $index (sort keys %searches)
{
	my $search = $searches{$index};
	my $by_index = 'SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;';
	my $scanned = query($new, "SET enable_indexscan = off; SET enable_bitmapscan = off; $search");

	cmp_ok($scanned, '>', 0, "the search for $index matches rows");
	like(query($new, "$by_index EXPLAIN $search"), qr/$index/x, "$index is used");
	is(query($new, "$by_index $search"), $scanned, "$index agrees with a scan");
}

load_works($new, generate_works(100, '--first', 5000));
is(query($new, 'SELECT count(*) FROM works'), 5105, 'loading goes on');

done_testing();
