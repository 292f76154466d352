# Every writer at once, for a minute at each isolation level, and for another with the levels mixed.
use strict;
use warnings;

use MetacanTest qw(start_node);
use Test::More;
use Writers qw(mix_writers);

my $node = start_node('mixed');
my @levels = ('READ COMMITTED', 'REPEATABLE READ', 'SERIALIZABLE');

for my $mix ((map { [$_] } @levels), \@levels)
{
	is(join(' ', mix_writers($node, 60, @{$mix})), '', join(' and ', @{$mix}) . ': no writer is starved');
}

done_testing();
