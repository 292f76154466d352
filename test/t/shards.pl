# Predictions on two postgres_fdw shards give the answers that one node gives.
use strict;
use warnings;

use Attached qw(digests_in create_papers);
use MetacanTest qw(start_node generate_works);
use Operations qw(sql load documented run_documented);
use Test::More;

my %shards = map { $_ => start_node($_) } qw(shard0 shard1);
my $coordinator = start_node('coordinator', store => 1);
my ($on_shard, $on_coordinator, $questions) = documented('Shards');

load($coordinator, generate_works(2000));
for my $shard (values %shards)
{
	sql($shard, 'CREATE DATABASE metacan TEMPLATE postgres');
	run_documented([ $shard, 'metacan' ], $on_shard);
}
run_documented($coordinator, $on_coordinator, %shards);

my @counts = map { sql([ $_, 'metacan' ], 'SELECT count(*) FROM shard') } values %shards;
is($counts[0] + $counts[1], 2000, 'the shards hold every prediction');
cmp_ok($_, '>', 900, 'about half on each') for @counts;

is( sql(
		$coordinator, q{
		SET search_path = public, metacan;
		SELECT count(*) FROM sharded JOIN predictions USING (work_id, prediction)}),
	2000,
	'they come back unchanged');

my %conditions = (
	q{prediction @> 'about_ca_topic'} => 'OPERATOR(metacan.@>)',
	q{prediction @~ 'genre=review'} => 'OPERATOR(metacan.@~)',
	q{has_consensus(prediction, 'genre=empirical')} => 'OPERATOR(metacan.@>)');
for my $condition (sort keys %conditions)
{
	my ($sharded, $single, @plan) = split /\n/x, sql(
		$coordinator, qq{
		SET search_path = public, metacan;
		SET enable_partitionwise_aggregate = on;
		SELECT count(*) FROM sharded WHERE $condition;
		SELECT count(*) FROM predictions WHERE $condition;
		EXPLAIN VERBOSE SELECT count(*) FROM sharded WHERE $condition});

	ok($single > 0 && $sharded == $single, "$condition finds the same $single works");
	is(scalar(grep { /Remote[ ]SQL:.*\Q$conditions{$condition}\E/x } @plan), 2, 'on both shards');
}

my $on_one_node = sql(
	$coordinator, q{
	SELECT count(*) FROM metacan.predictions WHERE metacan.has_consensus(prediction, 'about_ca_topic');
	SELECT model_version, head, kappa FROM metacan.teacher_agreement WHERE n > 0 ORDER BY 1, 2});
like($on_one_node, qr/\|genre\|0\.\d+/x, 'one node has a kappa');
is(run_documented($coordinator, $questions), $on_one_node, 'the shards\' counts sum to the same');

my $expected = digests_in($coordinator, 'metacan');
is_deeply(digests_in($coordinator, 'labels'), $expected, 'the attached views are the store\'s');

# The other types of column, for fewer works, since each is parsed many times over.
sql($coordinator, q{
	SELECT metacan.delete_works(ARRAY(SELECT work_id FROM metacan.works ORDER BY 1 OFFSET 200));
	CALL metacan.refresh()});
$expected = digests_in($coordinator, 'metacan');
my @columns = create_papers($coordinator);
my $columns = 'id text, title text, year integer, field text, record jsonb, in_json json, in_text text, '
  . 'packed metacan.prediction';
sql([ $_, 'metacan' ], "CREATE TABLE papers ($columns)") for values %shards;
sql($coordinator, "CREATE TABLE spread ($columns) PARTITION BY HASH (id)");
sql($coordinator, qq{
	CREATE FOREIGN TABLE spread_$_ PARTITION OF spread FOR VALUES WITH (MODULUS 2, REMAINDER $_)
	    SERVER shard$_ OPTIONS (table_name 'papers')}) for 0, 1;
sql($coordinator, 'INSERT INTO spread TABLE papers');
for my $column (@columns)
{
	sql($coordinator, "CALL metacan.attach('spread', 'id', '$column', 'labels_of_$column')");
	is_deeply(digests_in($coordinator, "labels_of_$column"), $expected, "so are those over column $column");
}

done_testing();
