# However large the store, a refresh holds a limited number of changed works in memory.
use strict;
use warnings;

use MetacanTest qw(start_node generate_works);
use Operations qw(sql load);
use Test::More;

my $node = start_node('amendment', store => 1, conf => 'client_min_messages = error');

load($node, generate_works(100));

# The allowance is that of a store with 45 million works.
sql($node, q{
	UPDATE metacan_store.derived_from SET works_to_amend = 9000000;
	INSERT INTO metacan_store.changed_works SELECT 'W' || n, 1 FROM generate_series(1, 250001) AS n;
	CALL metacan.refresh()});
is(sql($node, 'SELECT works_to_amend FROM metacan_store.derived_from'), 20, 'one work too many has all built anew');

done_testing();
