# Every writer at once, briefly, at each isolation level.  test/slow has the same at length.
use strict;
use warnings;

use MetacanTest qw(start_node);
use Test::More;
use Writers qw(mix_writers);

my $node = start_node('mixed');

mix_writers($node, 3, $_) for 'READ COMMITTED', 'REPEATABLE READ', 'SERIALIZABLE';

done_testing();
