# The manual's commands for a table of one's own work, and what they make survives a dump.
use strict;
use warnings;

use Attached qw(digests_in create_papers);
use MetacanTest qw(start_node generate_works);
use Operations qw(new_database sql load output_of restore_errors documented run_documented);
use Test::More;

my $page = 'docs/charts.md';
my $store = start_node('store', store => 1);

load($store, generate_works(400, '--gaps', '--seed', 26));
create_papers($store);
my $expected = digests_in($store, 'metacan');
unlike(join(',', '', values %{$expected}), qr/,0[ ]/x, 'each of the store\'s views has rows');

my $own = new_database($store, 'own');
sql($own, 'CREATE EXTENSION metacan');
restore_errors($own, output_of($store, 'pg_dump', '--table=papers'));
run_documented($own, $_) for documented('A table of your own', $page), documented('Speed', $page);
is_deeply(digests_in($own, 'labels'), $expected, 'without a store, the views are the same');

my $restored = new_database($store, 'restored');
is(restore_errors($restored, output_of($own, 'pg_dump')), '', 'a dump restores');
is_deeply(digests_in($restored, 'labels'), $expected, 'with the same views');
is(sql($restored, 'SELECT count(*) FROM agreement'), 14, 'and a materialised view on them');

sql($restored, q{CALL metacan.attach('papers', 'id', 'prediction', 'labels')});
is_deeply(digests_in($restored, 'labels'), $expected, 'attach() still knows them for its own');

sql($store, q{
	DELETE FROM papers WHERE packed IS NULL;
	INSERT INTO papers (id, record) VALUES ('W1', '{"prediction": null}'), ('W2', '{"prediction": {}}')});
is(run_documented($store, documented('Missing and bad predictions', $page)), "W1\nW2", 'both are found');

done_testing();
