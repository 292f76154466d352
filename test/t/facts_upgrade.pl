# Users' own views on the facts and summaries of 1.1 outlive an upgrade, in place and from a dump.
use strict;
use warnings;

use MetacanTest qw(generate_works);
use Operations qw(new_database sql load output_of restore_errors);
use Released qw(why_no_release start_released_node install_build);
use Test::More;

plan skip_all => why_no_release('1.1') if why_no_release('1.1');

my $node = start_released_node('facts_1_1', '1.1', store => 1);

load($node, generate_works(300));
sql($node, 'SELECT metacan_store.build_facts(77)');
my @views = split /\n/x, sql($node, 'SELECT summary FROM metacan.refresh_status ORDER BY 1');

# Kappa's interval has changed where it had no width.
my %columns = (teacher_agreement => 'head, n, not_assessable, observed, kappa, kappa_se, ac1, jaccard');
for my $view (@views)
{
	my $query = 'SELECT ' . ($columns{$view} // '*') . " FROM metacan.$view";

	sql($node, "CREATE VIEW my_$view AS $query; CREATE MATERIALIZED VIEW kept_$view AS $query");
}

my $contents = join '', map { "SELECT count(*), md5(string_agg(v::text, '' ORDER BY v::text)) FROM $_ AS v;" }
  map { ("my_$_", "kept_$_") } @views;
my $refresh_kept = join '', map { "REFRESH MATERIALIZED VIEW kept_$_;" } @views;
my $before = sql($node, $contents);
my $dump = output_of($node, 'pg_dump');

is(scalar(grep { /^[1-9]/x } split /\n/x, $before), 22, 'every view has rows');
install_build($node, 'current');
is(sql($node, $contents), $before, 'they read under the new library');
sql($node, "SET client_min_messages = warning; ALTER EXTENSION metacan UPDATE; CALL metacan.setup(); $refresh_kept");
is(sql($node, $contents), $before, 'and after the upgrade');

my $restored = new_database($node, 'restored');
is(restore_errors($restored, $dump), '', 'the dump restores');
is(sql($restored, $contents), $before, 'and fills them from the chunks of 1.1');
sql($restored, "SET client_min_messages = warning; CALL metacan.setup(); $refresh_kept");
is(sql($restored, $contents), $before, 'setup() then changes none');

done_testing();
