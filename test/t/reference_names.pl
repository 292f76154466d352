# docs/reference.md has every public name, and no other. The first cell of a table's row has the names.
use strict;
use warnings;

use Manual qw(read_text section);
use MetacanTest qw(start_node);
use PostgreSQL::Test::Utils;
use Test::More;

my $page = read_text('docs/reference.md');
my $node = start_node('reference', store => 1);

# Returns a hash from each name under these headings to the other cells of its row.
sub entries
{
	my @headings = @_;
	my %entries;

	for my $row (map { section($page, $_) =~ /^\|[ ](`.*)[ ]\|$/gmx } @headings)
	{
		my ($names, @cells) = split /[ ]\|[ ]/x, $row;

		$entries{$_} = \@cells for $names =~ /`([^`]+)`/gx;
	}
	return \%entries;
}

# Returns a hash from the first column of a query to the second.
sub catalog
{
	my ($query) = @_;

	return { map { split /\|/x, $_, 2 } split /\n/x, $node->safe_psql('postgres', $query) };
}

sub same_names
{
	my ($listed, $actual, $what) = @_;

	ok(scalar @$actual, "there are $what");
	is(join(' ', sort(absent($actual, $listed))), '', "the page lacks no $what");
	is(join(' ', sort(absent($listed, $actual))), '', "the page makes up no $what");
	return;
}

# The names of the first list that the second lacks.
sub absent
{
	my ($names, $among) = @_;
	my %is_there = map { $_ => 1 } @$among;

	return grep { !$is_there{$_} } @$names;
}

sub columns_of
{
	my ($kinds) = @_;

	return catalog(
		qq{
		SELECT relname, string_agg(attname, ', ' ORDER BY attnum)
		FROM pg_class AS c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0
		WHERE relnamespace = 'metacan'::regnamespace AND relkind IN ($kinds) GROUP BY relname});
}

sub check_views
{
	my $listed = entries('Views');
	my $actual = columns_of(q{'v', 'm', 'r', 'f', 'p'});

	same_names([ keys %$listed ], [ keys %$actual ], 'views');
	for my $view (grep { $actual->{$_} } sort keys %$listed)
	{
		my ($list) = $listed->{$view}[-1] =~ /`([^`]+)`/x;
		my @given = split /,[ ]/x, $list =~ s/(\w+)\.\*/$actual->{$1}/gxr;
		my @columns = split /,[ ]/x, $actual->{$view};

		if ($given[-1] eq '...')
		{
			is(join(' ', absent(\@given, \@columns)), '...', "$view has the columns given");
			next;
		}
		my @left_out = absent([qw(model_version prediction_status)], \@given);
		is(join(', ', @given), join(', ', absent(\@columns, \@left_out)), "$view has just the columns given");
	}
	return;
}

# A routine's entry has the arguments of its longest form, and brackets those that a call may leave out.
sub check_routines
{
	my $listed = entries('Functions', 'Routines');
	my $routines = q{
		WITH routines AS (
			SELECT *, ARRAY(SELECT name FROM unnest(proargnames, proargmodes) AS a (name, mode)
			                WHERE mode IN ('t', 'o')) AS results
			FROM pg_proc WHERE pronamespace = 'metacan'::regnamespace)};
	my $signatures = catalog(
		qq{$routines
		SELECT DISTINCT ON (proname) proname,
		       format('%s%s(%s), %s required', CASE prokind WHEN 'p' THEN 'CALL ' END, proname,
		              array_to_string(proargnames[1:pronargs], ', '),
		              min(pronargs - pronargdefaults) OVER (PARTITION BY proname))
		FROM routines ORDER BY proname, pronargs DESC});
	my $results = catalog(qq{$routines SELECT proname, array_to_string(results, ', ') FROM routines});
	my $levels = catalog(
		q{
		SELECT substring(name FROM '^metacan\.(\w+)'), string_agg(DISTINCT level, ', ' ORDER BY level)
		FROM metacan_store.access_rules WHERE privilege = 'EXECUTE' AND name ~ '^metacan\.' GROUP BY 1});
	my %calls = map { /(\w+)\(/x => $_ } keys %$listed;

	same_names([ keys %calls ], [ keys %$signatures ], 'routines');
	for my $name (grep { $signatures->{$_} } sort keys %calls)
	{
		my $call = $calls{$name};
		my @cells = @{ $listed->{$call} };
		my $required = () = ($call =~ /\(([^[)]*)/x)[0] =~ /\w+/gx;
		my ($columns) = $cells[-1] =~ /:[ ]`(\w+,[\w, ]+)`$/x;

		is($call =~ s/[ ]?\[|\]//gxr . ", $required required", $signatures->{$name}, "the arguments of $name");
		is($columns, $results->{$name}, "the columns of $name") if defined $columns;
		is($cells[0], $levels->{$name} // 'owner', "the level of $name") if @cells > 1;
	}
	return;
}

sub check_types
{
	my $listed = entries('Types');
	my $attributes = columns_of(q{'c'});
	my $actual = catalog(
		q{
		SELECT typname, typtype FROM pg_type LEFT JOIN pg_class AS c ON c.oid = typrelid
		WHERE typnamespace = 'metacan'::regnamespace AND typcategory <> 'A' AND coalesce(relkind, 'c') = 'c'});

	same_names([ keys %$listed ], [ keys %$actual ], 'types');
	is($listed->{$_}[0], "`$attributes->{$_}`", "the attributes of $_")
	  for grep { $listed->{$_}[0] =~ /^`/x } sort keys %$listed;
	return;
}

sub check_operators
{
	my $actual = catalog(q{SELECT oprname, oid FROM pg_operator WHERE oprnamespace = 'metacan'::regnamespace});

	same_names([ map { /([^\w ]+)/x } keys %{ entries('Operators') } ], [ keys %$actual ], 'operators');
	return;
}

sub check_settings
{
	my $listed = entries('Settings');
	my $actual = catalog(q{LOAD 'metacan'; SELECT name, boot_val FROM pg_settings WHERE name ~ '^metacan\.'});

	same_names([ keys %$listed ], [ keys %$actual ], 'settings');
	is($listed->{$_}[0], "`$actual->{$_}`", "the default of $_") for sort keys %$actual;
	return;
}

# Each option is compared together with its short form.
sub check_programs
{
	my @programs = section($page, 'Programs') =~ /^\#+[ ](metacan-\w+)$/gmx;
	my @built = map { m{(\w+)/main\.c$}x } glob 'src/client/*/main.c';

	same_names(\@programs, [ map { "metacan-$_" } @built, 'generate' ], 'programs');
	for my $program (@programs)
	{
		my ($help) = run_command([ $program, '--help' ]);
		my @actual = map { tr/,//dr } $help =~ /^[ ]{2,6}((?:-\w,[ ])?--[\w-]+)/gmx;
		my $listed = entries($program, $program eq 'metacan-generate' ? () : 'Options of the first three');

		same_names([ map { /^((?:-\w[ ])?--[\w-]+)/x } keys %$listed ], \@actual, "options of $program");
	}
	return;
}

check_views();
check_routines();
check_types();
check_operators();
check_settings();
check_programs();

done_testing();
