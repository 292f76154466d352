# pg_dump and restore lose nothing, in any format, and the restored store goes on working.
use strict;
use warnings;

use Cwd ();
use MetacanTest qw(start_node generate_works has_extension);
use Operations qw(sql load fill_store code_audit view_digests schema_of documented run_documented);
use PostgreSQL::Test::Utils;
use Test::More;

my $has_cron = has_extension('pg_cron');
my $cron_settings = q{
	shared_preload_libraries = pg_cron
	cron.database_name = metacan
	cron.use_background_workers = on};
my $node = start_node('backup', conf => $has_cron && $cron_settings);
my $original = [ $node, 'metacan' ];

sql($node, 'CREATE DATABASE metacan');
my ($create_store, $grant) = documented('Roles');
run_documented($original, $create_store);
run_documented($original, $grant);
fill_store($original, 300);
sql(
	$original, q{
	CREATE SCHEMA mine AUTHORIZATION metacan_owner;
	GRANT CREATE ON SCHEMA public TO metacan_owner;
	SET ROLE metacan_owner;
	SET search_path = public, metacan;
	SELECT save_cohort('recent', ARRAY(SELECT work_id FROM work_predictions WHERE year > 2020));
	CREATE INDEX my_genres ON metacan_store.predictions ((prediction ->> 'genre_codex'));
	ALTER TABLE metacan_store.works ADD decade integer GENERATED ALWAYS AS (year / 10 * 10) STORED;
	CREATE TABLE kept (
	    work_id text,
	    prediction prediction,
	    wanted labelset DEFAULT 'sts, genre=review',
	    is_canadian boolean GENERATED ALWAYS AS (has_candidate(prediction, 'about_ca_topic')) STORED);
	CREATE INDEX my_labels ON kept USING gin (prediction);
	INSERT INTO kept SELECT work_id, prediction FROM predictions;
	CREATE MATERIALIZED VIEW mine.scores AS SELECT work_id, conflict_score(prediction) FROM kept;
	CREATE VIEW my_view AS
	SELECT k.*, w.decade, s.conflict_score, (~> prediction).domain_gemma
	FROM kept AS k JOIN metacan_store.works AS w USING (work_id) JOIN mine.scores AS s USING (work_id)});

# Parsing a printed query gives its nameless columns aliases, which mean nothing.
sub definitions
{
	my ($database) = @_;
	my $schema = schema_of($database);

	s/[ ]AS[ ]("[^"]+"|\w+)(?=,?$)//mgx for values %{$schema};
	return $schema;
}

my $views = view_digests($original);
my $schema = definitions($original);
like($views->{"metacan.$_"}, qr/^[1-9]/x, "$_ has rows to lose")
  for qw(works disagreement_ranking category_summary audit_verdicts loads rejects cohorts cohort_summary);

my $stderr = ($node->psql('metacan', 'DROP EXTENSION metacan'))[2];
like($stderr, qr/cannot[ ]drop[ ]extension[ ]metacan[ ]because/x, 'DROP EXTENSION is refused');

my $more_works = generate_works(50, '--first', 300, '--model-version', 'synthetic-v4');
my @blocks = documented('Backup');
my $project = Cwd::getcwd();
my $restored = [ $node, 'restored' ];

# Runs the page's next dump and restore.
sub check_restore
{
	my ($format) = @_;

	chdir PostgreSQL::Test::Utils::tempdir() or BAIL_OUT("cannot enter a temporary folder: $!");
	is(eval { run_documented($node, shift @blocks); '' } // $@, '', "$format: no error or warning");
	chdir $project or BAIL_OUT("cannot enter $project: $!");

	is_deeply(view_digests($restored), $views, "$format: every view is equal");
	is_deeply(definitions($restored), $schema, "$format: so is every definition, owner and grant");

	load($restored, '-U', 'etl', $more_works);
	code_audit($restored, 'ada', 'pilot', 2);
	is( sql(
			$restored, q{
			SET ROLE etl;
			SELECT sum(sampled) FROM metacan.draw_audit('second', 'about_ca_topic', 2, 1);
			SELECT count(DISTINCT entry) FROM metacan.audit_history;
			SET ROLE analyst;
			SELECT count(*) FROM metacan.works;
			SELECT bool_or(is_stale) FROM metacan.refresh_status}),
		"6\n12\n356\nf",
		"$format: loading and auditing go on");
	sql($node, 'DROP DATABASE restored');
	return;
}

check_restore($_) for qw(custom parallel plain);

SKIP:
{
	skip 'pg_cron is not installed', 4 unless $has_cron;

	sql($original, q{CREATE EXTENSION pg_cron; SELECT cron.schedule('0 3 1 1 *', 'SELECT')});
	check_restore('without pg_cron');
}

done_testing();
