# A dump's schema and its data can be restored apart, or either one alone.
use strict;
use warnings;

use MetacanTest qw(start_node generate_works);
use Operations qw(new_database sql try_as output_of restore_errors load fill_store code_audit audit_digests
  digest_query);
use Released qw(why_no_release start_released_node);
use Test::More;

my $set_up = q{CALL metacan.setup(owner => 'keeper')};
my $summarised = q{SELECT coalesce(sum(works), 0) FROM metacan.category_summary WHERE category = 'sts'};
my $is_stale = 'SELECT bool_and(is_stale) FROM metacan.refresh_status';

# Fills a store, and returns the parts of its dump, a query of its contents, and the answer.
sub dumped_store
{
	my ($node, $is_this_build) = @_;

	sql($node, "CREATE ROLE keeper; $set_up");
	fill_store($node, 40);
	sql($node, q{SELECT metacan.start_audit('duel', 'genre', 4, 'teachers'), metacan.assign_audit('pilot', '{ada, bo}', 1)})
	  if $is_this_build;
	my $query = join ';', ($is_this_build ? audit_digests() : ()), map { digest_query(split /\|/x) } split /\n/x, sql(
		$node, q{
		SELECT attrelid::regclass, string_agg(quote_ident(attname), ', ' ORDER BY attnum)
		FROM pg_class AS c JOIN pg_attribute ON attrelid = c.oid
		WHERE relnamespace = 'metacan'::regnamespace AND relkind = 'v' AND relname NOT IN ('refresh_status', 'health')
		GROUP BY 1 ORDER BY 1});

	return {
		schema => output_of($node, qw(pg_dump --schema-only)),
		sections => output_of($node, qw(pg_dump --section=pre-data --section=post-data)),
		data => output_of($node, qw(pg_dump --data-only)),
		no_privileges => output_of($node, qw(pg_dump --schema-only --no-privileges)),
		query => $query,
		contents => sql($node, $query)
	};
}

my $node = start_node('parts');
my %dumps = ('this build' => dumped_store($node, 1));

sub check_contents
{
	my ($database, $dump, $name) = @_;

	is(try_as($database, undef, $is_stale), 't', "$name: the summaries say that they are stale");
	is(try_as($database, undef, "CALL metacan.refresh(); $is_stale"), 'f', "$name: until a plain refresh");
	is(try_as($database, undef, $dump->{query}), $dump->{contents}, "$name: then every view is equal");
	return;
}

SKIP:
{
	my $reason = why_no_release('1.0');
	skip $reason, 1 if $reason;
	$dumps{'1.0'} = dumped_store(start_released_node('parts_1_0', '1.0'));
}

for my $build (sort keys %dumps)
{
	my $dump = $dumps{$build};

	# Unlike --schema-only, the sections around the data fill the summaries, here from empty tables.
	for my $schema (qw(schema sections))
	{
		my $name = "$schema then data, from $build";
		my $database = new_database($node, 'restored');

		is(restore_errors($database, $dump->{$schema} . $dump->{data}), '', "$name: both restore");
		if ($build eq 'this build')
		{
			check_contents($database, $dump, $name);
			next;
		}
		sql($database, 'CALL metacan.setup()');
		is(try_as($database, undef, $dump->{query}), $dump->{contents}, "$name: after setup(), every view is equal");
	}

	my $name = "schema alone, from $build";
	my $database = new_database($node, 'restored');
	restore_errors($database, $dump->{schema});
	is(try_as($database, undef, "SET client_min_messages = warning; $set_up"), '', "$name: setup() works")
	  or next;
	is(sql($database, "CALL metacan.refresh(); $summarised"), 0, "$name: the store is empty");
	load($database, '-U', 'etl', generate_works(20));
	is(try_as($database, 'analyst', "$summarised; $is_stale; SELECT count(authors) FROM metacan.works"),
		"20\nf\n0", "$name: its loader loads, and its reader reads");

	# Such a restore leaves every routine open to all.  The owner's own routine is none of setup()'s business.
	$database = new_database($node, 'restored');
	restore_errors($database, $dump->{no_privileges});
	sql($database, qq{CREATE FUNCTION metacan_store.mine() RETURNS integer RETURN 1;
		ALTER FUNCTION metacan_store.mine OWNER TO keeper; $set_up});
	is( sql($database, q{SELECT proname FROM pg_proc
			WHERE proowner = 'keeper'::regrole AND pronamespace::regnamespace::text ^@ 'metacan'
			  AND has_function_privilege('public', oid, 'EXECUTE')}),
		'mine', "no privileges, from $build: setup() closes the store's routines");
}

my $database = new_database($node, 'restored');
sql($database, "CREATE EXTENSION metacan; $set_up; CALL metacan.grant_access('bo', 'coder')");
is(restore_errors($database, $dumps{'this build'}{data}), '', 'data alone restores into a new store');
check_contents($database, $dumps{'this build'}, 'data alone');
load($database, generate_works(10, qw(--first 40 --model-version synthetic-v4)));
code_audit($database, 'bo', 'pilot', 1);
is(sql($database, 'SELECT count(*) FROM metacan.works; SELECT count(DISTINCT entry) FROM metacan.audit_history'),
	"56\n11", 'data alone: loading and auditing go on');

done_testing();
