# With Citus, the store works on the coordinator, and the views over a distributed table are the store's.
use strict;
use warnings;

use Attached qw(digests_in create_papers);
use MetacanTest qw(generate_works has_extension start_node);
use Operations qw(new_database sql try_as load output_of documented run_documented);
use Test::More;

plan skip_all => 'Citus is not installed' if !has_extension('citus');

my ($coordinator, @workers) =
  map { start_node($_, conf => "shared_preload_libraries = 'citus'\ncitus.shard_count = 4") }
  qw(coordinator worker0 worker1);
my ($distribute, $top) = documented('Citus');

# Here metacan comes after Citus, which then installs it on the workers by itself.
sql($_, 'DROP EXTENSION metacan; CREATE EXTENSION citus') for $coordinator, @workers;
sql($coordinator, sprintf "SELECT citus_set_coordinator_host('%s', %d)", $coordinator->host, $coordinator->port);
sql($coordinator, sprintf "SELECT citus_add_node('%s', %d)", $_->host, $_->port) for @workers;
sql($coordinator, 'CREATE EXTENSION metacan; CALL metacan.setup()');

my $works = generate_works(400, '--gaps', '--seed', 26);
my $plain = new_database($coordinator, 'without_citus');
sql($plain, 'CREATE EXTENSION metacan; CALL metacan.setup()');
load($_, $works) for $coordinator, $plain;
sql($coordinator, 'CALL metacan.setup()');

my $expected = digests_in($plain, 'metacan');
unlike(join(',', '', values %{$expected}), qr/,0[ ]/x, 'each view has rows');
is_deeply(digests_in($coordinator, 'metacan'), $expected, 'the store is set up, loaded and refreshed');

my $questions = q{
	SELECT lang, count(*) FROM metacan.work_facts GROUP BY 1 ORDER BY 1;
	SELECT metacan.save_cohort('found', ARRAY(SELECT work_id FROM metacan.works WHERE metacan.matches(title, 'of')));
	SELECT fingerprint FROM metacan.cohorts;
	SELECT * FROM metacan.cohort_agreement ORDER BY head;
	SELECT * FROM metacan.start_audit('trial', 'genre', 40, seed => 1)};
is(sql($coordinator, $questions), sql($plain, $questions), 'its facts, search, cohorts and audits are as elsewhere');
ok(output_of($coordinator, 'metacan-export') eq output_of($plain, 'metacan-export'), 'and so is its export');

my @columns = create_papers($coordinator);
my @rankings = (
	'SELECT work_id, explanation FROM %s.disagreement_ranking LIMIT 3',
	'SELECT work_id FROM %s.disagreement_ranking WHERE year > 2010 LIMIT 5 OFFSET 2',
	'SELECT work_id FROM %s.disagreement_ranking');
sql($coordinator, "CALL metacan.attach('papers', 'id', 'record', 'early')");
run_documented($coordinator, $distribute);
is(sql($coordinator, q{SELECT count(DISTINCT nodeport) FROM citus_shards WHERE table_name = 'papers'::regclass}),
	2, 'the table is on both workers');
for my $column (reverse @columns)
{
	sql($coordinator, "CALL metacan.attach('papers', 'id', '$column', 'labels')");
	is_deeply(digests_in($coordinator, 'labels'), $expected, "the views over column $column are the store's");
	for my $query (@rankings)
	{
		is(sql($coordinator, sprintf $query, 'labels'), sql($plain, sprintf $query, 'metacan'), "so is $query");
	}
}
is(sql($coordinator, sprintf $rankings[0], 'early'), sql($plain, sprintf $rankings[0], 'metacan'),
	'and the top of a ranking that was attached before its table was distributed');
is(run_documented($coordinator, $top), sql($plain, 'SELECT work_id FROM metacan.disagreement_ranking LIMIT 20'),
	'and the top that the workers choose');

like(sql($coordinator, q{
		BEGIN; SET LOCAL citus.propagate_set_commands = local; SET LOCAL enable_seqscan = off;
		EXPLAIN SELECT work_id FROM labels.consensus_categories WHERE category = 'metaresearch'}),
	qr/Node:.*Bitmap[ ]Index[ ]Scan/sx, 'the workers search their indexes');
like(sql($coordinator, 'EXPLAIN TABLE labels.teacher_agreement'), qr/Node:[^\n]*\n[^\n]*Aggregate/x,
	'and count the votes');

# Each worker decodes its own rows, so it needs any policy that has been registered.
my $policy = '{"model_version": "v9", "rule": "hybrid", "codex": {"metaresearch": 0.5}}';
my $ranked = 'SELECT count(*) FROM labels.disagreement_ranking';
sql($coordinator, q{UPDATE papers SET record = jsonb_set(record, '{prediction, model_version}', '"v9"')
                    WHERE packed IS NOT NULL});
sql($coordinator, "SELECT metacan.register_release('$policy')");
is(sql($coordinator, $ranked), 0, 'a release that only the coordinator knows is not ranked');
sql($coordinator, "SELECT run_command_on_workers(\$\$SELECT metacan.register_release('$policy')\$\$)");
cmp_ok(sql($coordinator, $ranked), '>', 100, 'once the workers know it, it is');

# Citus may also come after the views.
create_papers($plain);
sql($plain, "CALL metacan.attach('papers', 'id', 'record', 'labels')");
sql($plain, 'CREATE EXTENSION citus');
sql($plain, sprintf "SELECT citus_set_coordinator_host('%s', %d)", $coordinator->host, $coordinator->port);
sql($plain, sprintf "SELECT citus_set_node_property('%s', %d, 'shouldhaveshards', true)",
	$coordinator->host, $coordinator->port);
sql($plain, "SELECT create_distributed_table('papers', 'id')");
like(try_as($plain, undef, sprintf $rankings[0], 'labels'), qr/ORDER[ ]BY.*attach[(][)][ ]again/sx,
	'a ranking from before Citus gives an error, and not other works');
sql($plain, "CALL metacan.attach('papers', 'id', 'record', 'labels')");
is(sql($plain, sprintf $rankings[0], 'labels'), sql($plain, sprintf $rankings[0], 'metacan'),
	'until it is attached again');

done_testing();
