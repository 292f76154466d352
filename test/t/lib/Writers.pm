# What the tests of concurrent writers share: a check of the store's consistency, and pgbench.
package Writers;

use strict;
use warnings;

use Exporter qw(import);
use IPC::Run ();
use MetacanTest qw(generate_works);
use Operations qw(new_database sql run_in hybrid_policy);
use PostgreSQL::Test::Utils;
use Test::More;

our @EXPORT_OK = qw(new_checked_store inconsistencies mix_writers);

# A row for each way in which the store contradicts itself.  It is one statement, so it sees one
# state of the store, even while others write.
my $faults = q{
	CREATE VIEW faults (fault) AS
	SELECT 'a prediction belongs to no release' FROM metacan.predictions WHERE model_version IS NULL
	UNION
	SELECT 'there is not one current release' FROM metacan.loaded_releases
	HAVING count(*) FILTER (WHERE is_current) <> least(count(*), 1)
	UNION
	SELECT 'a prediction belongs to no work' FROM metacan.predictions
	WHERE work_id NOT IN (SELECT work_id FROM metacan.works)
	UNION
	SELECT 'a prediction is filed under another release' FROM metacan.predictions
	WHERE model_version <> metacan.field(prediction, 'model_version')
	UNION
	SELECT 'works and work_predictions differ in year or field'
	FROM metacan.works AS w JOIN metacan.work_predictions AS p USING (work_id)
	WHERE (w.year, w.field) IS DISTINCT FROM (p.year, p.field)
	UNION
	SELECT 'a work of a known release is not ranked'
	FROM metacan.work_predictions AS w JOIN metacan.predictions AS p USING (work_id, model_version)
	WHERE w.conflict_score IS DISTINCT FROM metacan.conflict_score(p.prediction)
	UNION
	SELECT 'a summary that claims to be fresh is wrong'
	WHERE NOT (SELECT bool_or(is_stale) FROM metacan.refresh_status)
	  AND ARRAY(SELECT (year, field, works)::text FROM metacan.category_summary
	            WHERE category = 'sts' AND works > 0 ORDER BY 1)
	   <> ARRAY(SELECT (year, field, count(*))::text FROM metacan.work_predictions GROUP BY year, field ORDER BY 1)
	UNION
	SELECT 'an audit''s strata, waves and works do not add up' FROM metacan_store.audits AS a
	WHERE (SELECT count(*) FROM metacan_store.audit_works WHERE audit_id = a.audit_id) <> ANY (ARRAY[
	    (SELECT sum(sampled) FROM metacan_store.audit_strata WHERE audit_id = a.audit_id),
	    (SELECT sum(works) FROM metacan_store.audit_waves WHERE audit_id = a.audit_id)])
	UNION
	SELECT 'a pending work of an assigned audit has no coder'
	FROM metacan_store.audits JOIN metacan_store.audit_outcomes USING (audit_id)
	WHERE is_assigned AND status = 'pending'
	  AND (audit_id, work_id) NOT IN (SELECT audit_id, work_id FROM metacan_store.audit_assignments
	                                  WHERE NOT is_withdrawn)
	UNION
	SELECT 'a wave or an assignment belongs to no audit'
	FROM (SELECT audit_id FROM metacan_store.audit_waves UNION SELECT audit_id FROM metacan_store.audit_assignments) AS t
	WHERE audit_id NOT IN (SELECT audit_id FROM metacan_store.audits)
	UNION
	SELECT 'a verdict belongs to no audit' FROM metacan_store.audit_entries
	WHERE audit_id NOT IN (SELECT audit_id FROM metacan_store.audits)};

# new_checked_store(NODE, NAME) is a database with an empty store, for inconsistencies().
sub new_checked_store
{
	my ($node, $name) = @_;
	my $database = new_database($node, $name);

	sql($database, "CREATE EXTENSION metacan; CALL metacan.setup(); $faults");
	return $database;
}

# inconsistencies(DATABASE) lists the faults of the store as it is, after a refresh, and under each
# of its releases.  It changes nothing.
sub inconsistencies
{
	my ($database) = @_;
	my %found = map { $_ => 1 } split /\n/x, sql(
		$database, q{
		BEGIN;
		TABLE faults;
		CALL metacan.refresh();
		TABLE faults;
		SELECT format('CALL metacan.use_release(%L)', model_version), 'TABLE faults'
		FROM metacan.loaded_releases \gexec
		ROLLBACK});

	return join "\n", sort keys %found;
}

# Each writer's weight in the mix, and its call.  A few dozen works come in three editions, with
# different years and fields, so that writers often meet on a row.
my $policy = hybrid_policy('RELEASE');
my $any_release = q{coalesce((SELECT model_version FROM metacan.loaded_releases ORDER BY random() LIMIT 1), '')};
my %writers = (
	ingest => [
		8, q{
		PERFORM metacan.ingest(jsonb_agg(jsonb_set(record, '{prediction,model_version}', to_jsonb(release))))
		FROM (SELECT record FROM records ORDER BY random() LIMIT 12) AS batch}
	],
	ingest_metadata => [
		3, q{
		PERFORM metacan.ingest(jsonb_agg(record - 'prediction'))
		FROM (SELECT record FROM records ORDER BY random() LIMIT 12) AS batch}
	],
	delete_works =>
	  [ 5, q{PERFORM metacan.delete_works(ARRAY(SELECT record ->> 'id' FROM records ORDER BY random() LIMIT 8))} ],
	register_release => [ 1, "PERFORM metacan.register_release(replace('$policy', 'RELEASE', release)::jsonb)" ],
	use_release => [ 1, "release := $any_release; CALL metacan.use_release(release)" ],
	drop_release => [ 1, "release := $any_release; CALL metacan.drop_release(release)" ],
	refresh => [ 1, 'CALL metacan.refresh()' ],
	draw_audit => [ 2, q{PERFORM metacan.draw_audit(name, 'about_ca_topic', 3, 1)} ],
	start_audit => [ 2, q{PERFORM metacan.start_audit(name, 'about_ca_topic', 14)} ],
	extend_audit => [ 2, 'PERFORM metacan.extend_audit(name, 2)' ],
	assign_audit => [ 2, q{PERFORM metacan.assign_audit(name, ARRAY[current_user::text, 'bo'], 0.5)} ],
	record_verdict =>
	  [ 2, q{PERFORM metacan.record_verdict(audit, work_id, 'yes') FROM (TABLE metacan.audit_queue LIMIT 1) AS next} ],
	adjudicate =>
	  [ 1, q{PERFORM metacan.adjudicate(audit, work_id, 'no') FROM (TABLE metacan.audit_history LIMIT 1) AS next} ],
	drop_audit => [ 1, 'PERFORM metacan.drop_audit(name, force => random() < 0.5)' ],
	grant_access => [ 1, q{CALL metacan.grant_access('visitor', 'loader')} ],
	revoke_access => [ 1, q{CALL metacan.revoke_access('visitor')} ],
	# A later write could mend an inconsistent row, so the store is also checked throughout.
	check => [ 3, 'INSERT INTO findings TABLE faults' ]);

# A function that makes one call, and counts it unless the store refuses it for a good reason: the
# release or audit is gone, the audit exists or has verdicts, or there is nothing to audit.
sub attempt_function
{
	my ($writer) = @_;

	return qq{
		CREATE FUNCTION attempt_$writer() RETURNS void LANGUAGE plpgsql AS \$\$
		DECLARE
		    -- New releases keep arriving, so that there is always one to register.
		    release text := 'mix-' || floor(extract(epoch FROM clock_timestamp()) / 2 + random() * 2);
		    name text := 'audit-' || floor(random() * 3);
		BEGIN
		    $writers{$writer}[1];
		    INSERT INTO calls VALUES ('$writer');
		EXCEPTION WHEN undefined_object OR duplicate_object OR dependent_objects_still_exist
		               OR object_not_in_prerequisite_state OR invalid_parameter_value THEN
		    NULL;
		END \$\$;};
}

# Writes a pgbench script for each writer at each level, and returns the options that name them.
sub script_options
{
	my (@levels) = @_;
	my $folder = PostgreSQL::Test::Utils::tempdir();
	my @options;

	for my $writer (sort keys %writers)
	{
		for my $level (@levels)
		{
			my $script = "$folder/$writer $level";

			append_to_file($script, "BEGIN ISOLATION LEVEL $level;\nSELECT attempt_$writer();\nCOMMIT;\n");
			push @options, "--file=$script\@$writers{$writer}[0]";
		}
	}
	return @options;
}

# mix_writers(NODE, SECONDS, LEVEL...) tests a new store under every writer at once, each call at one
# of the isolation levels, while metacan-load runs again and again.  Returns the writers that never
# got a call through.
sub mix_writers
{
	my ($node, $seconds, @levels) = @_;
	my $name = join ' and ', @levels;
	my $database = new_checked_store($node, 'mix');
	my @editions = map { generate_works(40, '--seed', $_, '--model-version', 'mix-loaded') } 1 .. 3;

	sql($node, 'DROP ROLE IF EXISTS visitor; CREATE ROLE visitor');
	sql($database,
		    'CREATE TABLE calls (writer text); CREATE TABLE findings (fault text); CREATE TABLE records (record jsonb);'
		  . join('', map { attempt_function($_) } keys %writers)
		  . join('', map { "COPY records FROM '$_' (FORMAT csv, QUOTE e'\\x01', DELIMITER e'\\x02');" } @editions));

	local $ENV{PGOPTIONS} = '-c client_min_messages=error -c deadlock_timeout=100ms -c jit=off';
	my $log_start = -s $node->logfile;
	my ($report, $errors, $loader_errors, $loads) = ('', '', '', 0);
	my $pgbench = IPC::Run::start(
		[
			qw(pgbench --no-vacuum --client=4 --random-seed=1 --failures-detailed), "--time=$seconds",
			script_options(@levels), $node->connstr('mix')
		],
		'>', \$report, '2>', \$errors);

	for my $second (1 .. $seconds)
	{
		my ($status, undef, $stderr) = run_in($database, 'metacan-load', $editions[ $second % @editions ]);

		$status == 0 ? $loads++ : ($loader_errors .= $stderr);
		sleep 1;
		$pgbench->pump_nb if $pgbench->pumpable;
		last if !$pgbench->pumpable;
	}
	$pgbench->finish;

	my ($conflicts) = $report =~ /^number[ ]of[ ]serialization[ ]failures:[ ](\d+)/mx;
	my %calls = map { split /\|/x } split /\n/x, sql($database, 'SELECT writer, count(*) FROM calls GROUP BY 1');
	my $deadlocks = () = slurp_file($node->logfile, $log_start) =~ /ERROR:[ ]+deadlock[ ]detected/gx;

	note "$name: $loads loads, $conflicts serialization failures, $deadlocks deadlocks; calls: "
	  . join(', ', map { "$_ $calls{$_}" } sort keys %calls);
	is($errors =~ s/^pgbench:[ ]setting[ ]random[ ]seed.*\n//rx . $loader_errors, '', "$name: no other error");
	ok($calls{ingest} || $calls{delete_works}, "$name: writers get through");
	is($deadlocks, 0, "$name: no deadlock");
	is($conflicts, 0, "$name: no serialization failure") if $name eq 'READ COMMITTED';
	is(sql($database, 'SELECT DISTINCT fault FROM findings'), '', "$name: the store is consistent throughout");
	is(inconsistencies($database), '', "$name: and at the end");
	return grep { !$calls{$_} } sort keys %writers;
}

1;
