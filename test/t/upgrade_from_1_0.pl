# A store that the real 1.0 build made upgrades whole, both in place and from its dump.
use strict;
use warnings;

use Catalog qw(catalog_of differences);
use MetacanTest qw(generate_works);
use Operations qw(new_database sql try_as run_in output_of restore_errors load hybrid_policy fill_store
  code_audit digest_query schema_of documented run_documented);
use Released qw(why_no_release start_released_node install_build);
use Test::More;

my $reason = why_no_release('1.0');
plan skip_all => $reason if $reason;

# 1.0 kept "authors" among the keys that it did not know, and so accepted any value there.
my $bylines = <<~'JSON';
	{"id": "W11", "authors": [{"name": "Zoé Côté", "is_ca": true}, {"name": "Li Wei", "is_ca": false}]}
	{"id": "W12", "authors": [{"name": "Solo", "is_ca": false}], "abstract": "Kept.", "mine": 1}
	{"id": "W13", "authors": null}
	{"id": "W14", "authors": []}
	{"id": "W15", "authors": "Ann Lee; Bob Roy"}
	{"id": "W21", "authors": [{"name": "Roy; Jr.", "is_ca": true, "orcid": "0000"}, {"name": "No Flag"}]}
	{"id": "W22", "authors": [{"name": "", "is_ca": null}, {"name": null}, {}, null]}
	{"id": "W23", "authors": ["Ann Lee", 7]}
	{"id": "W24", "authors": {"count": 2}}
	{"id": "W25", "authors": 2}
	{"id": "W26", "authors": ""}
	JSON
my $pages = generate_works(20, qw(--first 100 --shape cohort --model-version synthetic-v4));

# The user's own objects, and access for roles beyond those of fill_store().
my $own_objects = q{
	GRANT CREATE ON SCHEMA public TO keeper;
	SET ROLE keeper;
	CALL metacan.grant_access('insider', 'reader');
	CALL metacan.grant_access('insider', 'coder');
	GRANT SELECT ON metacan.predictions TO guest;
	GRANT SELECT (work_id, title) ON metacan.works TO guest;
	CREATE INDEX my_genres ON metacan_store.predictions ((prediction OPERATOR(metacan.->>) 'genre_codex'));
	CREATE INDEX my_venues ON metacan_store.works (venue);
	ALTER TABLE metacan_store.works ADD my_mark integer;
	UPDATE metacan_store.works SET my_mark = length(work_id);
	CREATE VIEW my_works AS SELECT work_id, title, abstract FROM metacan.works;
	CREATE VIEW my_marks AS SELECT work_id, my_mark FROM metacan_store.works;
	CREATE VIEW my_ranks AS
	SELECT work_id, p.year, r.conflict_score, metacan.work_json(work_id) ->> 'lang' AS lang
	FROM metacan.work_predictions AS p JOIN metacan.disagreement_ranking AS r USING (work_id);
	CREATE VIEW my_totals AS SELECT category, sum(works) FROM metacan.category_summary GROUP BY 1;
	CREATE VIEW my_queue AS SELECT audit, work_id FROM metacan.audit_queue;
	CREATE VIEW my_status AS SELECT DISTINCT pg_typeof(refreshed_at)::text AS type FROM metacan.refresh_status;
	CREATE MATERIALIZED VIEW my_kappas AS SELECT head, kappa FROM metacan.teacher_agreement};

# An audit with verdicts in every stratum, some of them unresolved, and so with figures.
my $coded_audit = q{
	SELECT metacan.draw_audit('coded', 'about_ca_topic', 3, 5, neither => 12);
	SELECT metacan.record_verdict(audit, work_id, CASE WHEN queue_position % 9 = 0 THEN 'unresolved'
	                                                   WHEN queue_position % 3 = 1 THEN 'yes' ELSE 'no' END)
	FROM metacan.audit_queue WHERE audit = 'coded'};

sub stock
{
	my ($database) = @_;

	sql($database, q{CREATE EXTENSION metacan; CALL metacan.setup(owner => 'keeper')});
	fill_store($database, 30);
	load($database, $pages, '-', \$bylines);
	sql($database, $own_objects);
	sql($database, $coded_audit);
	return $database;
}

my $node = start_released_node('old', '1.0');
sql($node, 'CREATE ROLE keeper LOGIN; CREATE ROLE insider LOGIN; CREATE ROLE guest LOGIN');
my $store = stock(new_database($node, 'store'));
is(sql($store, q{SELECT extversion FROM pg_extension WHERE extname = 'metacan'; TABLE metacan_store.version}),
	"1.0\n1", 'the store is made by 1.0');

# Later versions may append columns to a view, and add summaries to refresh_status.  They may also
# refresh the summaries, and so change when that happened and how long it took.
my %queries = map { $_->[0] => digest_query(@{$_}) } map { [ split /\|/x ] } split /\n/x, sql(
	$store, q{
	SELECT attrelid::regclass, string_agg(quote_ident(attname), ', ' ORDER BY attnum)
	FROM pg_class AS c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0
	WHERE relnamespace IN ('metacan'::regnamespace, 'public'::regnamespace) AND relkind IN ('v', 'm')
	GROUP BY 1});
my $summaries = sql($store, 'SELECT array_agg(summary) FROM metacan.refresh_status');
$queries{'metacan.refresh_status'} = digest_query("metacan.refresh_status WHERE summary = ANY ('$summaries')",
	'summary, rows, is_stale, schedule, last_run_at, last_error');
$queries{'audit_estimates()'} = digest_query(q{metacan.audit_estimates('coded')});
$queries{'work_json()'} =
  digest_query('metacan.works, metacan.loaded_releases', 'metacan.work_json(work_id, model_version)');

# These call routines of 1.0, which wait for the upgrade.
my @waiting = ('audit_estimates()', 'work_json()', 'my_ranks');

sub contents
{
	my ($database, @left_out) = @_;
	my %is_left_out = map { $_ => 1 } @left_out;
	my @names = grep { !$is_left_out{$_} } sort keys %queries;
	my %contents;

	@contents{@names} = split /\n/x, sql($database, join ';', @queries{@names});
	return \%contents;
}

my $contents = contents($store);
my $meanwhile = contents($store, @waiting);
my $dump = output_of($store, 'pg_dump');
is(join(' ', grep { $contents->{$_} =~ /^0[ ]/x } keys %{$contents}), '', 'no view is empty');

my $policy = hybrid_policy('synthetic-v5');
my @writes = (
	q{SELECT metacan.ingest('{"id": "W11", "year": 2001}')},
	q{SELECT metacan.ingest('{"id": "W31", "authors": [{"name": "New", "is_ca": true}]}')},
	q{SELECT metacan.delete_works('{W11}')},
	"SELECT metacan.register_release('$policy')",
	q{CALL metacan.use_release('synthetic-v4')},
	q{CALL metacan.drop_release('synthetic-v4')},
	'CALL metacan.refresh(force => true)',
	q{SELECT metacan.draw_audit('more', 'about_ca_topic', 1, 1)},
	q{SELECT metacan.record_verdict(audit, work_id, 'no') FROM metacan.audit_queue},
	q{SELECT metacan.drop_audit('pilot', force => true)},
	q{CALL metacan.grant_access('guest', 'reader')},
	q{CALL metacan.revoke_access('analyst')});

# Part of the way through an upgrade, the views read, and a writer works or says what to run.
sub check_meanwhile
{
	my ($database, $when) = @_;
	my $advice = qr/ALTER[ ]EXTENSION[ ]metacan[ ]UPDATE|CALL[ ]metacan[.]setup\(\)/x;
	my $works = qr/\A(?!.*(ERROR|FATAL|connection))/sx;

	is_deeply(contents($database, @waiting), $meanwhile, "$when: every view reads as before");
	like(try_as($database, undef, $queries{$_}), $advice, "$when: $_ says what to run") for @waiting;
	like(try_as($database, 'keeper', "BEGIN; $_"), qr/$works|$advice/x, "$when: " . s/[(].*//rsx) for @writes;

	my $copy = new_database($node, 'copy', $database->[1]);
	my ($status, undef, $stderr) = run_in($copy, qw(metacan-load -U etl -), \qq({"id": "W11", "authors": []}\n));
	if ($status == 0)
	{
		is(sql($copy, q{SELECT metacan.work_json('W11') -> 'authors'}), '[]', "$when: the loader works");
	}
	else
	{
		like($stderr, $advice, "$when: the loader says what to run");
	}
	return;
}

# Runs the statements on a copy, and cancels them once the new views exist, with the most to undo.
sub check_cancel
{
	my ($name, $statements) = @_;
	my $copy = new_database($node, $name, 'store');

	sql(
		$copy, q{
		CREATE FUNCTION interrupt() RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
		BEGIN
		    IF to_regclass('metacan.work_authors') IS NOT NULL THEN
		        PERFORM pg_cancel_backend(pg_backend_pid()), pg_sleep(60);
		    END IF;
		END $$;
		CREATE EVENT TRIGGER interrupt ON ddl_command_end EXECUTE FUNCTION interrupt()});
	my $schema = schema_of($copy);

	like(try_as($copy, undef, $statements), qr/ERROR:[ ]+57014/x, "$name: the upgrade stops");
	is(differences(schema_of($copy), $schema), '', "$name: every definition is as it was");
	is_deeply(contents($copy, @waiting), $meanwhile, "$name: and so is every view");
	return $copy;
}

install_build($node, 'current');
check_meanwhile($store, 'before ALTER EXTENSION');

my $abandoned = check_cancel('cancelled_whole', 'BEGIN; ALTER EXTENSION metacan UPDATE; CALL metacan.setup(); COMMIT');

sql($store, 'ALTER EXTENSION metacan UPDATE');
check_meanwhile($store, 'before setup()');
my $retried = check_cancel('cancelled_setup', 'CALL metacan.setup()');
sql($retried, 'DROP FUNCTION interrupt CASCADE; CALL metacan.setup()');
is_deeply(contents($retried), $contents, 'cancelled_setup: a second attempt succeeds');

my $progress = try_as($store, undef, 'CALL metacan.setup()');
cmp_ok(scalar(() = $progress =~ /^NOTICE:/mgx), '>=', 2, 'setup() tells of its progress');
unlike($progress, qr/^(WARNING|ERROR)|skipping/mx, 'and of nothing else');
note $progress;

my $fresh = stock(new_database($node, 'fresh'));

# A load now sets W23's list aside as not understood, while what 1.0 stored goes on being read.
my $authors = join ';', map { digest_query("$_->[0] WHERE work_id <> 'W23'", $_->[1]) }
  [ 'metacan.works', 'work_id, authors' ], [ 'metacan.work_predictions', 'work_id, authors' ], ['metacan.work_authors'];

# The peer is a store that this build made from the same records, with the same grants and objects.
sub check_upgraded
{
	my ($database, $peer, $how) = @_;
	my $denied = qr/^ERROR:[ ]+42501/x;

	is_deeply(contents($database), $contents, "$how: every column of 1.0 is equal, and so is every record");
	is(sql($database, q{SELECT string_agg(indexname, ' ' ORDER BY indexname) FROM pg_indexes WHERE indexname ^@ 'my_'}),
		'my_genres my_venues', "$how: the user's indexes are there");

	# The user's column comes before the new ones in one table, and after them in the other.
	my $without_mark = 'ALTER TABLE metacan_store.works DROP my_mark CASCADE';
	is(differences(catalog_of($database, $without_mark), catalog_of($peer, $without_mark)),
		'', "$how: the catalog is that of a fresh store");

	is( try_as(
			$database, 'analyst', q{
			SELECT work_id, coalesce(authors, 'NULL') FROM metacan.works WHERE work_id ~ '^W(1[1-4]|23)$' ORDER BY 1;
			SELECT author, is_ca, ordinal FROM metacan.work_authors WHERE work_id = 'W11' ORDER BY ordinal;
			SELECT count(authors) FROM metacan.work_predictions}),
		"W11|Zoé Côté; Li Wei\nW12|Solo\nW13|NULL\nW14|NULL\nW23|Ann Lee\nZoé Côté|t|1\nLi Wei|f|2\n20",
		"$how: a reader sees the authors");
	is(try_as($database, $_, $authors), sql($peer, $authors), "$how: $_ sees those of a fresh load")
	  for qw(analyst etl insider);
	like(try_as($database, 'analyst', $writes[0]), $denied, "$how: a reader still cannot write");

	my $readable = q{
		SELECT string_agg(relname, ' ' ORDER BY relname) FROM pg_class
		WHERE relnamespace IN ('metacan'::regnamespace, 'metacan_store'::regnamespace)
		  AND relkind IN ('r', 'v', 'm') AND has_any_column_privilege(oid, 'SELECT')
		  AND has_schema_privilege(relnamespace, 'USAGE') AND relowner = 'keeper'::regrole};
	is(try_as($database, 'ada', $readable), 'audit_queue', "$how: a coder is still blind");
	like(try_as($database, 'ada', q{SELECT metacan.work_json('W11')}), $denied, "$how: to records too");
	is(try_as($database, 'guest', $readable), 'predictions works', "$how: a grant by hand is no level");
	like(try_as($database, 'guest', 'SELECT authors FROM metacan.works'), $denied, "$how: nor does it grow");

	load($database, '-U', 'etl', '-', \qq({"id": "W11", "year": 2001}\n{"id": "W15", "authors": null}\n));
	code_audit($database, $_, 'pilot', 1) for qw(bo insider);
	is( sql(
			$database, q{
			SELECT year, authors, my_mark FROM metacan.works JOIN my_marks USING (work_id) WHERE work_id = 'W11';
			SELECT metacan.work_json('W15') -> 'authors';
			SELECT count(*) FROM metacan.audit_history WHERE audit = 'pilot'}),
		"2001|Zoé Côté; Li Wei|3\nnull\n12",
		"$how: loading and auditing go on");

	my $results = q{
		SELECT r FROM unnest('{NULL, lang}'::text[]) AS group_by, metacan.audit_results('coded', group_by) AS r;
		BEGIN; SELECT metacan.extend_audit('coded', 3);
		SELECT work_id FROM metacan.audit_verdicts WHERE wave = 2 ORDER BY 1; ROLLBACK};
	is(sql($database, $results), sql($peer, $results), "$how: an old audit has a new one's results and next wave");
	is(sql($database, q{SELECT count(estimate) FROM metacan.audit_results('coded') WHERE measure ^@ 'gemma'}),
		2, "$how: with each teacher's figures");

	sql($database, q{CALL metacan.revoke_access('insider'); CALL metacan.setup()});
	is(try_as($database, 'insider', $readable), '', "$how: a level that was carried over can be revoked");
	return;
}

check_upgraded($store, $fresh, 'in place');

# Printing a definition and parsing it again can reword it, so both sides go through a dump.
my ($restored, $fresh_restored) = map { new_database($node, $_) } qw(restored fresh_restored);
is(restore_errors($restored, $dump), '', 'the dump of 1.0 restores without a message');
check_meanwhile($restored, 'restored, before setup()');
run_documented($restored, (documented('Upgrade'))[0]);
restore_errors($fresh_restored, output_of($fresh, 'pg_dump'));
check_upgraded($restored, $fresh_restored, 'from the dump');

install_build($node, '1.0');
is_deeply(contents($abandoned), $contents, 'after a cancelled upgrade, 1.0 reads the store again');
load($abandoned, '-U', 'etl', '-', \qq({"id": "W31"}\n));
is(sql($abandoned, q{SELECT count(*) FROM metacan.works WHERE work_id = 'W31'}), 1, 'and loads into it');

done_testing();
