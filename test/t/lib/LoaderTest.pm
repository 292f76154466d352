# What the tests of metacan-load share.
package LoaderTest;

use strict;
use warnings;

use Carp qw(croak);
use Exporter qw(import);
use MetacanTest qw(generate_works run_loader);
use PostgreSQL::Test::Utils;

our @EXPORT_OK = qw(save_file generated_text empty_store load digest row_versions);

my $folder = PostgreSQL::Test::Utils::tempdir();

# Writes bytes to a temporary file, and returns its path.
sub save_file
{
	my ($name, $bytes) = @_;

	open my $file, '>:raw', "$folder/$name" or croak "could not write $name: $!";
	print {$file} $bytes;
	close $file or croak "could not write $name: $!";
	return "$folder/$name";
}

# As generate_works, but returns the bytes.
sub generated_text
{
	my @arguments = @_;

	return slurp_file(generate_works(@arguments));
}

sub empty_store
{
	my ($node) = @_;

	$node->safe_psql('postgres',
		    'DELETE FROM metacan_store.works; DELETE FROM metacan_store.predictions;'
		  . 'DELETE FROM metacan_store.releases; DELETE FROM metacan_store.loads;'
		  . 'DELETE FROM metacan_store.rejects');
	return;
}

# As run_loader, without the refresh.
sub load
{
	my ($node, @arguments) = @_;

	return run_loader($node, '--no-refresh', @arguments);
}

# The count and a hash of the stored records, or of the given expression over one as "record".
sub digest
{
	my ($node, $expression) = @_;

	$expression //= 'record';
	return $node->safe_psql('postgres', <<~"SQL");
		SELECT count(*), md5(string_agg(($expression)::text, '' ORDER BY work_id))
		FROM metacan.works, metacan.work_json(work_id) AS record
		SQL
}

# Changes if any row is rewritten.
sub row_versions
{
	my ($node) = @_;

	return $node->safe_psql('postgres', <<~'SQL');
		SELECT md5(string_agg(version, '' ORDER BY version))
		FROM (SELECT concat(xmin, ctid) FROM metacan_store.works
		      UNION ALL SELECT concat(xmin, ctid) FROM metacan_store.predictions) AS rows (version)
		SQL
}

1;
