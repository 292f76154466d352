# Comparing the catalogs of two databases, such as an upgraded one and a fresh one.
package Catalog;

use strict;
use warnings;

use Exporter qw(import);
use Operations qw(sql new_database schema_of);

our @EXPORT_OK = qw(catalog_of differences);

# catalog_of([NODE, NAME] [, STATEMENTS]) has every object's definition, comment and grants, after
# running the statements on a copy.  pg_dump passes over an extension's members, so the copy
# forgets that they are members.
sub catalog_of
{
	my ($database, $statements) = @_;
	my $copy = new_database($database->[0], 'copy', $database->[1]);
	my $members = sql(
		$copy, ($statements // '') . q{;
		SELECT pg_describe_object(classid, objid, 0) FROM pg_depend
		WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'metacan')
		ORDER BY 1;
		SELECT extversion, extconfig::regclass[], extcondition FROM pg_extension WHERE extname = 'metacan';
		SELECT r FROM metacan_store.access_rules AS r ORDER BY 1;
		DELETE FROM pg_depend WHERE deptype = 'e';
		DELETE FROM pg_init_privs WHERE privtype = 'e'});
	my $schema = schema_of($copy);

	# The order in which privileges were granted means nothing.
	$_ = join '', sort split /^/mx for @{$schema}{ grep { /Type:[ ]ACL/x } keys %{$schema} };
	return { %{$schema}, 'members and access rules' => $members };
}

# The lines of one text that another lacks, each after a sign.
sub lines_missing_from
{
	my ($sign, $text, $other) = @_;
	my %is_in_other = map { $_ => 1 } split /\n/x, $other // '';

	return map { "  $sign $_" } grep { !$is_in_other{$_} } split /\n/x, $text // '';
}

# differences(CATALOG, CATALOG) names the objects that differ, each above the lines that do.
sub differences
{
	my ($one, $other) = @_;
	my %names = (%{$one}, %{$other});

	return join "\n", map {
		($_, lines_missing_from('<', $one->{$_}, $other->{$_}), lines_missing_from('>', $other->{$_}, $one->{$_}))
	} grep { ($one->{$_} // '') ne ($other->{$_} // '') } sort keys %names;
}

1;
