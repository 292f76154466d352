# Comparing the views that attach() made with the store's.
package Attached;

use strict;
use warnings;

use Exporter qw(import);
use Operations qw(sql digest_query);

our @EXPORT_OK = qw(digests_in create_papers);

my @views = qw(consensus_categories candidate_categories disagreement_ranking work_votes teacher_agreement);

# digests_in(DATABASE, SCHEMA) has the count and a digest of the rows of each standard view.
sub digests_in
{
	my ($database, $schema) = @_;

	return { map { $_ => sql($database, digest_query("$schema.$_")) } @views };
}

# create_papers(DATABASE) copies the store's works into a table, with a blob column of each type.
sub create_papers
{
	my ($database) = @_;

	sql(
		$database, q{
		CREATE TABLE papers AS
		SELECT work_id AS id, title, year, field, record, record::json AS in_json, record::text AS in_text,
		       metacan.to_prediction(record) AS packed
		FROM metacan.works, metacan.work_json(work_id) AS record});
	return qw(record in_json in_text packed);
}

1;
