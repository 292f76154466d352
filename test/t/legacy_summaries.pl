# The summaries of 1.0, those that its dump computes in this build, and those of the facts are equal.
use strict;
use warnings;

use MetacanTest qw(start_node generate_works);
use Operations qw(new_database sql output_of restore_errors load digest_query);
use Released qw(why_no_release start_released_node);
use Test::More;

my $reason = why_no_release('1.0');
plan skip_all => $reason if $reason;

# There are enough works to cut the top lists.  Under quota, some uncovered works have a consensus.
my $old = start_released_node('released', '1.0');
sql($old, 'CALL metacan.setup()');
load($old, '--no-refresh', generate_works(8000, qw(--gaps --release quota)));
sql(
	$old, q{
	SELECT metacan.ingest(jsonb_build_object('id', min(work_id), 'funders', '; Twice; Once; Twice',
	    'ca_institutions', (SELECT string_agg('Université ' || i, '; ') FROM generate_series(1, 23) AS i)))
	FROM metacan.work_predictions;
	CALL metacan.refresh()});

my @summaries = split /\n/x, sql($old, 'SELECT summary FROM metacan.refresh_status ORDER BY 1');
my $everything = join ';', map { digest_query("metacan.$_") } @summaries;

# 1.0 divided a work exactly only among up to 22 names, and otherwise to nine decimal places.
my $inexact = q{institution ~ '^Université \d+$'};
my $exact = $everything =~ s/(metacan[.]institution_summary)/$1 WHERE ($inexact) IS NOT TRUE/rx;

my $new = new_database(start_node('current'), 'restored');
is(restore_errors($new, output_of($old, 'pg_dump')), '', 'the dump restores without a message');
is(sql($new, $everything), sql($old, $everything), 'and computes the same summaries');

sql($new, 'CALL metacan.setup()');
is(sql($new, $exact), sql($old, $exact), 'so do the facts, to the last bit');
is(sql($new, "SELECT DISTINCT works_fractional = 1 / 23::float8 FROM metacan.institution_summary WHERE $inexact"),
	't', 'and they divide a work exactly among any number of names');
cmp_ok(sql($new, 'SELECT count(*) FROM metacan.top_disagreements WHERE rank = 1000'), '>', 1, 'lists were cut');

done_testing();
