# A role with no level can neither hold up the store's writers nor give it a policy.
use strict;
use warnings;

use MetacanTest qw(start_node);
use Operations qw(new_database sql try_as run_in hybrid_policy documented run_documented);
use Released qw(why_no_release start_released_node install_build);
use Test::More;

my $denied = qr/^ERROR:[ ]+42501/x;
my $false_policy = hybrid_policy('false');
my $insert_policy = "BEGIN; INSERT INTO metacan_internal.registered_releases VALUES ('false', '$false_policy')";

# Takes each lock that it is allowed to: the advisory lock that 1.0 used, those of the routines
# that lock for others, and every mode on every relation.
my $take_locks = q{
	DO $$
	DECLARE
	    statement text;
	BEGIN
	    FOR statement IN
	        VALUES ($s$SELECT pg_advisory_xact_lock(x'6d65746163616e'::bigint)$s$),
	               ('SELECT metacan_internal.lock_store(true)'),
	               ('SELECT metacan_store.begin_write(true)'),
	               ('CALL metacan.setup()')
	        UNION ALL
	        SELECT format('LOCK %s IN %s MODE', oid::regclass, mode)
	        FROM pg_class, unnest('{ACCESS SHARE, ROW EXCLUSIVE, ACCESS EXCLUSIVE}'::text[]) AS mode
	        WHERE relnamespace::regnamespace::text LIKE 'metacan%' AND relkind IN ('r', 'v')
	    LOOP
	        BEGIN
	            EXECUTE statement;
	        EXCEPTION WHEN insufficient_privilege OR undefined_function THEN
	            NULL;
	        END;
	    END LOOP;
	END $$;};

# The database belongs to landlord and the store to keeper, while lodger has nothing.
sub new_store
{
	my ($node) = @_;

	sql($node, 'CREATE ROLE landlord LOGIN; CREATE ROLE keeper LOGIN; CREATE ROLE lodger LOGIN');
	my $database = new_database($node, 'store', undef, 'landlord');
	sql($database, q{CREATE EXTENSION metacan; CALL metacan.setup(owner => 'keeper')});
	return $database;
}

sub check_outsiders
{
	my ($database, $store) = @_;

	for my $role (qw(lodger landlord))
	{
		my $session = $database->[0]->background_psql($database->[1], extra_params => ["--username=$role"]);
		my $policy = hybrid_policy("despite-$role");

		$session->query_safe("BEGIN; $take_locks");
		{
			local $ENV{PGOPTIONS} = '-c lock_timeout=2s';
			is( try_as(
					$database, 'keeper', qq{
					SELECT metacan.ingest('{"id": "W1"}');
					SELECT metacan.register_release('$policy');
					CALL metacan.refresh()}),
				"1\ndespite-$role",
				"$store: $role cannot hold up the writers");
			is((run_in($database, qw(metacan-load --quiet test/data/works)))[2], '', "$store: nor the loader");
		}
		$session->quit;

		like(try_as($database, $role, $insert_policy), $denied, "$store: $role cannot insert a policy");
		like(try_as($database, $role, "SELECT metacan.register_release('$false_policy')"),
			$denied, "$store: nor register one");
	}
	return;
}

check_outsiders(new_store(start_node('outsiders')), 'a fresh store');

SKIP:
{
	my $reason = why_no_release('1.0');
	skip $reason, 1 if $reason;

	my $node = start_released_node('outsiders_1_0', '1.0');
	my $database = new_store($node);

	sql(
		$database, q{
		CREATE ROLE columnist LOGIN;
		SET ROLE landlord;
		GRANT INSERT ON metacan_internal.registered_releases TO lodger;
		GRANT INSERT (model_version, definition) ON metacan_internal.registered_releases TO columnist});
	install_build($node, 'current');
	run_documented($database, (documented('Upgrade'))[0]);
	check_outsiders($database, 'an upgraded store');

	like(try_as($database, 'columnist', $insert_policy), $denied, 'nor does a grant on the columns allow it');
}

done_testing();
