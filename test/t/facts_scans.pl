# Scans of the facts beside a refresh, under a cancel, in little memory, in workers and during a restore.
use strict;
use warnings;

use MetacanTest qw(start_node generate_works);
use Operations qw(new_database sql load output_of restore_errors);
use Test::More;

my $node = start_node('scans', conf => "max_prepared_transactions = 1\njit = off");
my $count = 'SELECT count(*), sum(cited_by), count(DISTINCT venue) FROM metacan';

sql($node, q{CREATE ROLE keeper; CALL metacan.setup(owner => 'keeper')});
load($node, generate_works(200));
my $before = sql($node, "$count.work_predictions");
load($node, '--no-refresh', generate_works(6000, '--first', 200));
my $after = sql($node, "$count.work_predictions");

# A prepared transaction keeps the locks of a refresh that has yet to commit.
sql($node, q{BEGIN; SELECT metacan_store.build_facts(); PREPARE TRANSACTION 'building'});
is(sql($node, "SET lock_timeout = '10s'; $count.work_facts"), $before, 'a reader neither waits for new facts nor sees them');

my $commit = join ' ', 'psql -Xq -d', '"' . $node->connstr('postgres') . '"', q{-c "COMMIT PREPARED 'building'"};
is( sql(
		$node, qq{
		BEGIN ISOLATION LEVEL REPEATABLE READ;
		DECLARE works CURSOR FOR SELECT count(f) FROM metacan.work_facts AS f;
		\\! $commit -c 'VACUUM metacan_store.fact_chunks'
		FETCH works;
		$count.work_facts}),
	"200\n$before",
	'an older snapshot keeps the old facts');
is(sql($node, "$count.work_facts"), $after, 'and a newer one has the new');

# Workers compute the labels of a build, and run whole scans.
my $in_parallel = q{
	SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0;
	SET parallel_leader_participation = off};
my $branches = "$count.work_facts UNION ALL $count.work_facts";
my $show_plans = 'SET client_min_messages = log; SET debug_print_plan = on';
like(($node->psql('postgres', "$in_parallel; $show_plans; SELECT metacan_store.build_facts()"))[2],
	qr/[{]GATHER.*[{]HASHJOIN/sx, 'a build joins the tables in workers');
like(sql($node, "$in_parallel; EXPLAIN ANALYZE $branches"), qr/Workers[ ]Launched:[ ][1-9].*Pushed/sx, 'workers can scan');
is(sql($node, "$in_parallel; $branches"), "$after\n$after", 'and give the same answer');

# Workers also share the stripes of one scan, even if it is run again.
sql($node, 'SELECT metacan_store.build_facts(500)');
my $by_year = 'SELECT year, count(*), sum(cited_by) FROM metacan.%s WHERE lang <> $$fr$$ GROUP BY 1 ORDER BY 1';
my $again = "SET enable_material = off; SELECT * FROM (VALUES (1), (2)) AS v (n) LEFT JOIN ($by_year) AS y ON true";
like(sql($node, "$in_parallel; EXPLAIN ANALYZE " . sprintf $by_year, 'work_facts'),
	qr/Workers[ ]Launched:[ ][1-9].*Partial[ ].*Parallel[ ]Foreign[ ]Scan/sx, 'workers count cells of their own');
is(sql($node, "$in_parallel; " . sprintf $_, 'work_facts'), sql($node, sprintf $_, 'work_predictions'), 'and they add up')
  for $by_year, $again;

# Nearly every work is a cell of its own here.
my $groups = 'SELECT count(*), sum(works) FROM (SELECT count(*) AS works FROM metacan.%s GROUP BY venue, topic) AS g';
my $plan = sql($node, sprintf "SET work_mem = '256kB'; EXPLAIN ANALYZE $groups", 'work_facts');
cmp_ok(($plan =~ /Grouping[ ]Rounds:[ ](\d+)/x)[0], '>', 1, 'cells that outgrow work_mem are returned in rounds');
cmp_ok(($plan =~ /Grouping[ ]Memory:[ ](\d+)/x)[0], '<=', 256, 'and stay within it');
is( sql($node, sprintf "SET work_mem = '256kB'; $groups", 'work_facts'),
	sql($node, sprintf $groups, 'work_predictions'),
	'the rounds add up');

# The condition asks for a cancel and passes no row, so only the scan itself can notice the request.
# These aliases pass for STABLE, and ignore their second argument, so that the scan calls them for each value.
sql(
	$node, q{
	CREATE FUNCTION cancel(integer, integer) RETURNS boolean STABLE LANGUAGE internal AS 'pg_cancel_backend';
	CREATE SEQUENCE calls;
	CREATE FUNCTION call_number(regclass, text) RETURNS bigint STABLE LANGUAGE internal AS 'nextval_oid'});
for my $column (qw(venue work_id))
{
	my (undef, undef, $stderr) = $node->psql('postgres',
		"SELECT count(*) FROM metacan.work_facts WHERE NOT cancel(pg_backend_pid(), call_number('calls', $column)::int)");

	like($stderr, qr/canceling[ ]statement/x, "a filter on $column can be cancelled");
}
is(sql($node, 'SELECT last_value FROM calls'), 2, 'each at once');

# A restore in parts has the chunks before it has their index.
my $restored = new_database($node, 'restored');
is(restore_errors($restored, output_of($node, qw(pg_dump --section=pre-data))), '', 'the schema restores');
is(sql($restored, "$count.work_facts"), '0||0', 'and its facts are empty');
restore_errors($restored, output_of($node, qw(pg_dump --data-only --table=metacan_store.fact_chunks)));
is(sql($restored, "SET ROLE keeper; $count.work_facts"), $after, 'the chunks alone make them whole');

done_testing();
