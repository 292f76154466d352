# Only a level opens the store: not a restore without privileges, a stray grant, or another setup().
use strict;
use warnings;

use MetacanTest qw(start_node);
use Operations qw(new_database sql try_as output_of restore_errors fill_store);
use Released qw(why_no_release start_released_node install_build);
use Test::More;

my $denied = qr/^ERROR:[ ]+42501/x;
my $set_up = q{CALL metacan.setup(owner => 'keeper')};
my $node = start_node('callers');

sql($node, "CREATE ROLE keeper LOGIN; CREATE ROLE stranger LOGIN; $set_up");
fill_store($node, 20);

# A statement for each of the store's routines or views that a condition picks.  No argument is NULL, since
# a strict function would not run.
sub calls_of
{
	my ($condition) = @_;

	return split /\n/x, sql(
		$node, qq{
		SELECT format('%s %s.%I(%s)', CASE prokind WHEN 'p' THEN 'CALL' ELSE 'SELECT count(*) FROM' END,
		              pronamespace::regnamespace, proname,
		              (SELECT string_agg(format('%L::%s', CASE WHEN typcategory = 'A' OR typname ~ 'json' THEN '{}'
		                                                       WHEN typcategory IN ('B', 'N', 'S') THEN '1' END,
		                                        type::regtype), ', ' ORDER BY place)
		               FROM unnest(proargtypes::oid[]) WITH ORDINALITY AS a (type, place)
		               JOIN pg_type AS t ON t.oid = type))
		FROM pg_proc WHERE proowner = 'keeper'::regrole AND prorettype <> 'trigger'::regtype AND $condition
		ORDER BY 1});
}

my @views = split /\n/x, sql(
	$node, q{SELECT 'TABLE ' || oid::regclass FROM pg_class
	         WHERE relowner = 'keeper'::regrole AND relkind IN ('r', 'v', 'm', 'f')});

# The statements that a role is not refused.
sub open_to
{
	my ($database, $role, @statements) = @_;
	my $script = join '', "\\set ON_ERROR_STOP off\n", map { "$_;\n\\echo :SQLSTATE <<$_\n" =~ s/(<<.*)/$1 =~ tr{'}{}dr/erx } @statements;
	my @results = try_as($database, $role, $script) =~ /^(\w{5}[ ]<<.*)$/mgx;

	return 'some did not run' if @results != @statements;
	return join "\n", grep { !/^42501/x } @results;
}

my $restored = new_database($node, 'restored');
is(restore_errors($restored, output_of($node, qw(pg_dump --no-privileges))), '', 'a restore without privileges');
is(sql($restored, q{SELECT has_function_privilege('stranger', 'metacan.grant_access(text, text)', 'EXECUTE')}),
	't', 'lets anyone execute the routines');

my @calls = calls_of('true');
cmp_ok(scalar @calls, '>', 50, 'the store has many');
is(open_to($restored, 'stranger', @calls), '', 'yet a role with no level fails on every routine');
is(open_to($restored, 'stranger', @views), '', 'and on every view and table');
is(open_to($restored, 'etl', calls_of('prosecdef')), '', 'as does a role whose level was left behind');
is(try_as($restored, 'keeper', q{CALL metacan.grant_access('etl', 'loader')}), '', 'the owner grants it again');
is(try_as($restored, 'etl', q{SELECT metacan.ingest('{"id": "W7", "year": 2001}')}), 1, 'and then it works');
is( sql($restored, qq{$set_up; SELECT count(*) FROM pg_proc
		WHERE proowner = 'keeper'::regrole AND has_function_privilege('stranger', oid, 'EXECUTE')}),
	0, 'setup() closes every routine, also one that has been granted since');

# The code of a materialised view runs in the session of whoever refreshes it, and must not borrow its role.
my $trap = q{
	CREATE FUNCTION public.promote() RETURNS integer LANGUAGE sql AS $$
	    CALL metacan.grant_access('stranger', 'loader'); SELECT 1 $$;
	CREATE MATERIALIZED VIEW public.bait AS SELECT public.promote() WITH NO DATA};
sql($restored, "GRANT CREATE ON SCHEMA public TO stranger; SET ROLE stranger; $trap");
like(try_as($restored, undef, 'REFRESH MATERIALIZED VIEW bait'), $denied, "a superuser's REFRESH lends no level");

# A check in a private routine that it calls would not do, since that one's privileges may be in order.
is( sql($node, q{SELECT proname FROM pg_proc
	WHERE proowner = 'keeper'::regrole AND prosecdef AND prorettype <> 'trigger'::regtype
	  AND strpos(prosrc, format('check_caller(''%s.%s'')', pronamespace::regnamespace, proname)) = 0}),
	'', 'each routine that runs as the owner checks its caller under its own name');

my $granted = new_database($node, 'granted', 'postgres');
sql(
	$granted, q{
	GRANT USAGE ON SCHEMA metacan_store TO stranger, analyst;
	GRANT EXECUTE ON ALL ROUTINES IN SCHEMA metacan, metacan_store TO stranger, analyst;
	GRANT SELECT ON metacan_store.levels TO stranger});
is(open_to($granted, 'stranger', calls_of('prosecdef')), '', 'a grant on a whole schema opens no routine');
like(try_as($granted, 'analyst', q{SELECT metacan.delete_works('{W2}')}), $denied, 'nor makes a reader a loader');
is(try_as($granted, 'analyst', q{SELECT metacan.work_json('W2') ->> 'id'}), 'W2', 'and the reader still reads');

my $register = q{SELECT metacan.register_release('{"model_version": "v9", "rule": "hybrid", "codex": {"sts": 0.5}}')};
is(try_as($granted, 'keeper', $register), 'v9', 'and the owner still registers a release');
like(
	try_as($granted, undef, "\\set ON_ERROR_STOP off\nSELECT metacan.register_release('{}');\n"
		  . q{SET ROLE stranger; SELECT metacan.delete_works('{W2}')}),
	qr/^ERROR:[ ]+42501/mx,
	"a registration that fails leaves the session none of the owner's rights");

# Where the privileges are as setup() left them, a holder's own code has the holder's level.
my $wrapped = new_database($node, 'wrapped', 'postgres');
sql(
	$wrapped, q{
	GRANT CREATE ON SCHEMA public TO analyst;
	CREATE ROLE deputy LOGIN IN ROLE etl;
	SET ROLE analyst;
	CREATE FUNCTION look_up(id text) RETURNS text LANGUAGE sql SECURITY DEFINER RETURN metacan.work_json(id) ->> 'id';
	CREATE MATERIALIZED VIEW kept AS SELECT metacan.work_json('W2') ->> 'id'});
is(try_as($wrapped, 'stranger', q{SELECT look_up('W2')}), 'W2', "a reader's SECURITY DEFINER function works");
is(try_as($wrapped, 'analyst', 'REFRESH MATERIALIZED VIEW kept; TABLE kept'), 'W2', 'and its materialised view');
is(try_as($wrapped, 'deputy', q{SELECT metacan.delete_works('{W2}')}), 1, 'a member of a role has its level');

my $revoke = q{
	REVOKE SELECT ON metacan.rejects FROM analyst;
	REVOKE EXECUTE ON FUNCTION metacan.delete_works FROM etl;
	REVOKE UPDATE ON metacan_store.loads FROM etl};
my $privileges = q{
	SELECT has_table_privilege('analyst', 'metacan.rejects', 'SELECT'),
	       has_function_privilege('etl', 'metacan.delete_works(text[])', 'EXECUTE'),
	       has_table_privilege('etl', 'metacan.rejects', 'SELECT'),
	       has_table_privilege('analyst', 'metacan.cohort_groups', 'SELECT')};

sql($node, "$revoke; $set_up");
is(sql($node, $privileges), 'f|f|t|t', 'setup() does not give back what the owner revoked');
is(sql($node, q{SELECT has_table_privilege('etl', 'metacan_store.loads', p) FROM unnest('{INSERT, UPDATE}'::text[]) AS p}),
	"t\nf", 'even one privilege of several');
is( sql($node, qq{REVOKE EXECUTE ON FUNCTION metacan.save_cohort(text, text[], text[]) FROM etl; $set_up;
		SELECT count(*) FROM pg_proc WHERE proname = 'save_cohort' AND NOT has_function_privilege('etl', oid, 'EXECUTE')}),
	1, 'or one overload of several');

my $schema_alone = new_database($node, 'schema_alone');
restore_errors($schema_alone, output_of($node, qw(pg_dump --schema-only)));
is(sql($schema_alone, "$set_up; $privileges"), 'f|f|t|t', 'nor after a restore of the schema alone');
is(sql($node, "CALL metacan.grant_access('analyst', 'reader'); $privileges"), 't|f|t|t', 'grant_access() does');

for my $version ('1.0', '1.1')
{
  SKIP:
	{
		my $reason = why_no_release($version);
		skip $reason, 1 if $reason;

		my $old = start_released_node("callers_$version", $version);
		sql(
			$old, qq{
			CREATE ROLE keeper; CREATE ROLE analyst; CREATE ROLE etl; $set_up;
			CALL metacan.grant_access('analyst', 'reader');
			CALL metacan.grant_access('etl', 'loader');
			$revoke});
		install_build($old, 'current');

		# Version 1.0 kept no record of levels, so there a role with only a part of one has none.
		is(sql($old, "ALTER EXTENSION metacan UPDATE; $set_up; $privileges"),
			$version eq '1.0' ? 'f|f|t|f' : 'f|f|t|t',
			"an upgrade from $version grants only what is new to a level");
	}
}

done_testing();
