# Runs a seeded random history of a store, and compares each of its refreshes with a forced one.
package Refreshes;

use strict;
use warnings;

use Exporter qw(import);
use MetacanTest qw(start_node generate_works);
use Operations qw(sql load hybrid_policy);
use Test::More;

our @EXPORT_OK = qw(compare_refreshes);

# More than a top list holds, so that works enter and leave one.
my $WORKS = 1800;

my $functions = <<'SQL';
CREATE FUNCTION digests() RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    view record;
BEGIN
    FOR view IN SELECT summary, rows FROM metacan.refresh_status LOOP
        RETURN QUERY EXECUTE format(
            'SELECT concat_ws('' '', %1$L, %2$s, count(*), sum(hash_record_extended(v, 0))) FROM metacan.%1$I AS v',
            view.summary, view.rows);
    END LOOP;
    RETURN QUERY SELECT concat_ws(' ', 'cells', lang, count(*), sum(cited_by), max(conflict_score))
                 FROM metacan.work_facts WHERE year <> 2020 GROUP BY lang;
    RETURN QUERY SELECT concat_ws(' ', 'funder', funder, count(*)) FROM metacan.funder_facts
                 GROUP BY funder ORDER BY count(*) DESC, funder LIMIT 5;
    RETURN QUERY SELECT concat_ws(' ', 'status', status, count(*)) FROM metacan.category_facts GROUP BY status;
END
$$;

-- The forced refresh is rolled back, so that the history goes on from what was amended.
CREATE FUNCTION differences() RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    found CONSTANT text[] := ARRAY(SELECT digests());
    forced text[];
BEGIN
    RESET ALL;
    CALL metacan.refresh(force => true);
    forced := ARRAY(SELECT digests());
    RAISE 'roll back';
EXCEPTION WHEN raise_exception THEN
    RETURN array_to_string(ARRAY((SELECT unnest(found) EXCEPT SELECT unnest(forced))
                                 UNION (SELECT unnest(forced) EXCEPT SELECT unnest(found))), '; ');
END
$$;
SQL

sub pick
{
	my (@choices) = @_;
	return $choices[ rand @choices ];
}

# A query of the ids of a few works: any, or the first of the ranking.
sub some_works
{
	my $order = rand() < 0.25 ? 'conflict_score DESC NULLS LAST' : 'md5(work_id || ' . int(rand 1e6) . ')';

	return "(SELECT work_id FROM metacan.work_predictions ORDER BY $order LIMIT " . pick(1, 3, 10, 25) . ')';
}

sub small_change
{
	my ($node, $release) = @_;
	my ($some, $number) = (some_works(), int rand 1000);
	my @range = (1 + int rand 25, '--first', int rand 1.5 * $WORKS, '--seed', 1 + int rand 9, '--model-version', $release);
	my $change = pick(
		('load') x 3,
		"\\set records `metacan-generate --shape export --works @range`\nSELECT metacan.ingest(:'records')",
		"SELECT metacan.delete_works(ARRAY$some)",
		"UPDATE metacan_store.works SET cited_by = $number, title = 'Title $number' WHERE work_id IN $some",
		"UPDATE metacan_store.works SET venue = 'V$number' || work_id, funders = 'F$number; G; G', ca_institutions = NULL
		 WHERE work_id IN $some",
		"UPDATE metacan_store.predictions SET field = 'Field $number', year = NULL WHERE work_id IN $some",
		"UPDATE metacan_store.predictions SET conflict_score = conflict_score * @{[ pick(0, 0.5, 3) ]} WHERE work_id IN $some",
		"UPDATE metacan_store.predictions SET work_id = 'W' || abs(hashtext(work_id || $number)) WHERE work_id IN $some",
		"DELETE FROM metacan_store.@{[ pick(qw(works predictions)) ]} WHERE work_id IN $some",
		"BEGIN; SELECT metacan.delete_works(ARRAY$some); CALL metacan.refresh(); ROLLBACK");

	# A load fails on a prediction whose work was deleted directly.
	sql($node, 'DELETE FROM metacan_store.predictions WHERE work_id NOT IN (SELECT work_id FROM metacan_store.works)')
	  if $change eq 'load' || $change =~ /ingest/x;
	return $change eq 'load' ? load($node, '--no-refresh', generate_works(@range)) : sql($node, $change);
}

sub random_settings
{
	my $parallel = 'SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0';

	return 'SET metacan.enable_pushdown = ' . pick(qw(on on off)) . '; ' . pick($parallel, 'SET max_parallel_workers_per_gather = 0');
}

# compare_refreshes(SEED, STEPS)
sub compare_refreshes
{
	my ($seed, $steps) = @_;
	my $node = start_node('histories', store => 1, conf => "jit = off\nclient_min_messages = error\nmax_prepared_transactions = 1");
	my ($release, $amended) = ('first', 0);

	# The second release is unknown when it first becomes current.
	my @events = (
		sub { $node->psql('postgres', 'SET statement_timeout = ' . (1 + int rand 150) . '; CALL metacan.refresh()') },
		sub {
			sql($node, q{BEGIN; CALL metacan.refresh(); PREPARE TRANSACTION 'cut short'});
			$node->stop('immediate');
			$node->start;
			sql($node, q{ROLLBACK PREPARED 'cut short'});
		},
		sub { sql($node, "CALL metacan.use_release('@{[ $release = 'second' ]}')") },
		sub { sql($node, q{SELECT metacan.register_release('} . hybrid_policy('second') . q{')}) },
		sub { sql($node, "CALL metacan.use_release('@{[ $release = 'first' ]}')") });

	srand $seed;
	sql($node, $functions . q{SELECT metacan.register_release('} . hybrid_policy('first') . q{')});
	load($node, '--no-refresh', generate_works($WORKS, qw(--gaps --model-version first)));
	load($node, generate_works(600, qw(--model-version second)));
	sql($node, 'SELECT metacan_store.build_facts(300)');

	for my $step (1 .. $steps)
	{
		my $settings = random_settings();

		small_change($node, $release) for 0 .. rand 3;
		if ($step % ($steps > 20 ? 5 : 2) == 0)
		{
			$events[0]->();
			push @events, shift @events;
		}
		is(sql($node, "$settings; CALL metacan.refresh(); SELECT differences()"), '', "step $step equals a forced refresh");
		$amended++ if sql($node, 'SELECT count(*) FROM metacan_store.fact_chunks WHERE name = $$work dead$$');
	}
	cmp_ok($amended, '>=', $steps / 2, 'most steps amended the facts');
	$node->stop;
	return;
}

1;
