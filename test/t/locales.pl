# Encodings work or are refused with the reason, and a decimal-comma locale changes nothing.
use strict;
use warnings;

use MetacanTest qw(start_node generate_works);
use Operations qw(sql run_in load view_digests hybrid_policy);
use PostgreSQL::Test::Utils;
use Test::More;

my $french = 'fr_CA.UTF-8';
$ENV{LOCPATH} = PostgreSQL::Test::Utils::tempdir();
my $has_french = run_log([ 'localedef', '-i', 'fr_CA', '-f', 'UTF-8', "$ENV{LOCPATH}/$french" ]);

my $node = start_node('locales', store => 1);
my $title = "Montr\xc3\xa9al \xe2\x80\x94 \xf0\x9f\x8d\x81";
my $records = generate_works(100, '--model-version', "r\xc3\xa9vis\xc3\xa9");
my $csv = generate_works(100, '--first', 100, '--shape', 'csv');
my $json = slurp_file(generate_works(100, '--first', 200, '--shape', 'export'));

append_to_file($records, qq({"id": "W1", "title": "$title", "score_opus": 1.5e-7, "x": [0.25, "$title"]}\n));

# Goes every way by which a number or a text is read or written, and returns all that results.
sub results
{
	my ($database) = @_;

	local $ENV{PGCLIENTENCODING} = 'UTF8';
	load($database, '--no-refresh', 'test/data/works', $records, $csv);
	sql(
		$database, qq{
		SELECT metacan.ingest(\$json\$$json\$json\$);
		SELECT metacan.register_release('@{[ hybrid_policy("r\xc3\xa9vis\xc3\xa9") ]}');
		SELECT metacan.draw_audit('pilot', 'about_ca_topic', 5, 1);
		SELECT metacan.record_verdict(audit, work_id, 'yes') FROM metacan.audit_queue;
		SELECT metacan.save_cohort('found',
		    ARRAY(SELECT work_id FROM metacan.works WHERE metacan.matches(title, 'MONTR\xc3\x89AL or etude')));
		CREATE VIEW found AS SELECT works, fingerprint FROM metacan.cohorts;
		CREATE VIEW words AS SELECT metacan.search_words(title) FROM metacan.works;
		CALL metacan.refresh();
		CREATE VIEW texts AS
		SELECT metacan.work_json(work_id, model_version), prediction::text::metacan.prediction,
		       metacan.explain(prediction), ARRAY(SELECT v FROM metacan.verify(prediction) AS v)::text
		FROM metacan.predictions;
		CREATE VIEW estimates AS SELECT * FROM metacan.audit_estimates('pilot')});
	is(sql($database, q{SELECT title, score_opus FROM metacan.works WHERE work_id = 'W1'}),
		"$title|1.5e-07", "database $database->[1] keeps text and numbers");

	# These tell when things were done.
	return view_digests($database, qw(health loads cohorts loaded_releases refresh_status audit_history audit_progress));
}

sub new_database
{
	my ($name, $options) = @_;

	sql($node, "CREATE DATABASE $name TEMPLATE template0 $options");
	return [ $node, $name ];
}

my $set_up = 'CREATE EXTENSION metacan; CALL metacan.setup()';
my $expected = results([ $node, 'postgres' ]);

new_database('latin1', 'ENCODING LATIN1');
like(
	($node->psql('latin1', $set_up))[2],
	qr/needs[ ]a[ ]UTF8[ ]database,[ ]and[ ]this[ ]one[ ]is[ ]LATIN1.*DETAIL.*HINT/sx,
	'LATIN1 is refused with the reason');

my $ascii = new_database('ascii', 'ENCODING SQL_ASCII');
sql($ascii, $set_up);
is_deeply(results($ascii), $expected, 'SQL_ASCII gives the same results');

SKIP:
{
	skip "localedef cannot build $french", 4 unless $has_french;

	local $ENV{LC_ALL} = $french;
	$node->append_conf('postgresql.conf', "lc_numeric = '$french'\nlc_monetary = '$french'");
	$node->stop;
	$node->start;

	my $comma = new_database('comma', "LOCALE '$french'");
	is(sql($comma, q{SELECT to_char(1.5, 'FM9D9')}), '1,5', 'the server has a decimal comma');
	is((run_in($comma, 'locale', 'decimal_point'))[1], ",\n", 'and so has the loader');
	sql($comma, $set_up);
	is_deeply(results($comma), $expected, 'which changes no result');
}

done_testing();
