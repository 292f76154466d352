# Runs seeded random queries on the facts, with and without pushdown, and on a plain copy, and compares their answers.
package Differential;

use strict;
use warnings;

use Exporter qw(import);
use MetacanTest qw(start_node generate_works load_works);
use PostgreSQL::Test::Utils qw(slurp_file);
use RandomQueries qw(random_query);
use Test::More;

our @EXPORT_OK = qw(compare_facts);

my $functions = <<'SQL';
CREATE FUNCTION answer(schema text, query text, OUT digest text, OUT is_empty boolean) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('search_path', schema || ', public', true);
    EXECUTE format('SELECT md5(string_agg(q::text, '' '' ORDER BY q::text)), count(*) = 0 FROM (%s) AS q', query)
    INTO digest, is_empty USING 2010, 'fr';
END
$$;

CREATE FUNCTION compare(query text, memory text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    expected CONSTANT record := answer('plain', query);
    plan json;
BEGIN
    PERFORM set_config('work_mem', memory, true);
    IF answer('metacan', query) IS DISTINCT FROM expected THEN
        RETURN format('different, with work_mem = %s: %s', memory, query);
    END IF;
    SET LOCAL metacan.enable_pushdown = off;
    IF answer('metacan', query) IS DISTINCT FROM expected THEN
        RETURN format('different, without pushdown: %s', query);
    END IF;
    RESET metacan.enable_pushdown;
    EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO plan USING 2010, 'fr';
    RETURN CASE WHEN expected.is_empty THEN 'empty' WHEN plan::text LIKE '%Pushed Group Key%' THEN 'cells'
                ELSE 'rows' END;
END
$$;
SQL

# Every work becomes many, each with a venue of its own.
my $many_venues = <<'SQL';
CREATE TABLE copies AS
SELECT work_id AS original, work_id || n AS work_id, 'Journal ' || row_number() OVER () AS venue
FROM plain.work_facts, generate_series(100, 99 + ceil(1e5 / (SELECT count(*) FROM plain.work_facts))::int) AS n;
TRUNCATE metacan_store.fact_chunks;
INSERT INTO metacan_store.fact_chunks
SELECT * FROM metacan_internal.encode_facts($$
    SELECT c.work_id, c.venue, year, field, lang, type, topic, cited_by, is_retracted, has_abstract, route_ca_aff,
           route_ca_fund, route_ca_venue, route_about_ca, conflicts, conflict_score, model_version,
           prediction_status, ca_institutions AS institution, funders AS funder,
           metacan_internal.fact_labels(prediction) AS labels
    FROM metacan.work_predictions AS w JOIN metacan.predictions USING (work_id, model_version)
    JOIN copies AS c ON original = w.work_id$$, 65536);
SELECT format('CREATE TABLE plain.copied AS SELECT %s FROM %2$s AS f JOIN copies AS c ON original = f.work_id',
              string_agg(CASE WHEN attname IN ('work_id', 'venue') THEN 'c.' ELSE 'f.' END || attname,
                         ', ' ORDER BY attnum), c.oid::regclass),
       format('DROP TABLE %s; ALTER TABLE plain.copied RENAME TO %s', c.oid::regclass, relname)
FROM pg_class AS c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0
WHERE relnamespace = 'plain'::regnamespace GROUP BY c.oid, relname \gexec
ANALYZE plain.work_facts (work_id, year, lang);
SQL

# compare_facts(SEED, SCALE): runs 2,100 queries for each unit of the scale.
sub compare_facts
{
	my ($seed, $scale) = @_;
	my $node = start_node('facts', store => 1, conf => "jit = off\nmax_parallel_workers_per_gather = 0");
	my $sql = sub { $node->safe_psql('postgres', "SET client_min_messages = warning; $_[0]") };
	my @collations = ('"C"', '"default"');

	$sql->($functions);
	if ($sql->(q{SELECT count(*) FROM pg_collation WHERE collname = 'fr-x-icu'}))
	{
		$sql->(q{CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false)});
		push @collations, '"fr-x-icu"', 'caseless';
	}

	my $copy = sub {
		my ($stripe_works) = @_;

		$sql->("SELECT metacan_store.build_facts($stripe_works); DROP SCHEMA IF EXISTS plain CASCADE;"
			  . slurp_file('test/data/plain_facts.sql')
			  . 'ANALYZE plain.work_facts (work_id, year, lang)');
	};
	my $compare = sub {
		my ($name, $count, $is_wanted, $settings) = @_;
		my (@queries, %outcomes);

		while (@queries < $count * $scale)
		{
			my $query = random_query(@collations);

			push @queries, $query if !$is_wanted || $is_wanted->($query);
		}
		my $script = join '', map { "SELECT compare(\$q\$$_\$q\$, '" . (rand() < 0.3 ? '64kB' : '4MB') . "');\n" } @queries;
		$outcomes{$_}++ for split /\n/x, $sql->(($settings // '') . $script);
		is(join("\n", grep { /^different/x } sort keys %outcomes), '', "$name: " . @queries . ' queries agree');
		note explain \%outcomes;
		return \%outcomes;
	};

	srand $seed;
	$copy->(65536);
	$compare->('an empty store', 150);

	load_works($node, '--no-refresh', generate_works(300, '--gaps', '--seed', $seed));
	$sql->(
		q{UPDATE metacan_store.works SET lang = 'FR', cited_by = NULL, has_abstract = NULL WHERE work_id LIKE '%11';
		  UPDATE metacan_store.works SET ca_institutions = 'Twice; É &amp; F; ; Twice', is_retracted = true WHERE work_id LIKE '%2';
		  UPDATE metacan_store.predictions SET year = NULL, conflict_score = NULL WHERE work_id LIKE '%3'});
	$copy->(77);

	# Rows of the first two stripes die, and come again in a new one.
	$sql->('SELECT metacan_store.amend_facts(ARRAY(SELECT work_id FROM (SELECT work_id FROM metacan.work_facts LIMIT 150) AS f'
		  . ' ORDER BY md5(work_id) LIMIT 30))');
	$compare->('in parallel', 100, undef,
		'SET max_parallel_workers_per_gather = 1; SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0;');
	my $outcomes = $compare->('several stripes', 1550);
	cmp_ok($outcomes->{cells}, '>', 750 * $scale, 'most were answered from cells');
	cmp_ok($outcomes->{$_}, '>', 75 * $scale, "many were $_") for qw(rows empty);

	load_works($node, '--no-refresh', generate_works(100, qw(--model-version unknown --seed), $seed));
	$sql->(q{CALL metacan.use_release('unknown')});
	$copy->(65536);
	$compare->('an unknown release', 280);

	$sql->(q{UPDATE metacan_store.predictions SET conflict_score = ascii(right(work_id, 1)) % 8 / 7.0});
	$copy->(65536);
	$sql->($many_venues);
	cmp_ok($sql->('SELECT count(DISTINCT venue) FROM metacan.work_facts'), '>=', 100_000, 'there are many venues');
	$compare->('100,000 venues', 20, sub { $_[0] =~ /venue/x && $_[0] !~ /JOIN[ ]cat|CUBE|UNION|LATERAL/x });
	$node->stop;
	return;
}

1;
