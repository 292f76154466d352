# With Citus, the store can be set up, and the views over a distributed table are the store's.
use strict;
use warnings;

use Attached qw(digests_in create_papers);
use MetacanTest qw(generate_works has_extension start_node);
use Operations qw(sql load documented run_documented hybrid_policy);
use Test::More;

plan skip_all => 'Citus is not installed' if !has_extension('citus');

my ($coordinator, @workers) =
  map { start_node($_, conf => "shared_preload_libraries = 'citus'\ncitus.shard_count = 4") }
  qw(coordinator worker0 worker1);

sql($_, 'CREATE EXTENSION citus') for $coordinator, @workers;
sql($coordinator, sprintf "SELECT citus_set_coordinator_host('%s', %d)", $coordinator->host, $coordinator->port);
sql($coordinator, sprintf "SELECT citus_add_node('%s', %d)", $_->host, $_->port) for @workers;

my ($distribute) = documented('Citus', 'docs/own-table.md');
sql($coordinator, 'CALL metacan.setup()') for 1, 2;
load($coordinator, generate_works(400, '--gaps', '--seed', 26));
my $expected = digests_in($coordinator, 'metacan');
unlike(join(',', '', values %{$expected}), qr/,0[ ]/x, 'the store is set up, loaded and refreshed');

my @columns = create_papers($coordinator);
run_documented($coordinator, $distribute);
is(sql($coordinator, q{SELECT count(DISTINCT nodeport) FROM citus_shards WHERE table_name = 'papers'::regclass}),
	2, 'the table is on both workers');
for my $column (@columns)
{
	sql($coordinator, "CALL metacan.attach('papers', 'id', '$column', 'labels')");
	is_deeply(digests_in($coordinator, 'labels'), $expected, "the views over column $column are the store's");
}

my $top = 'SELECT work_id FROM %s.disagreement_ranking ORDER BY conflict_score DESC, work_id LIMIT 20';
is(sql($coordinator, sprintf $top, 'labels'), sql($coordinator, sprintf $top, 'metacan'), 'so is the top');

done_testing();
