# The differential test of the facts, with more queries and another seed, which SEED may give.
use strict;
use warnings;

use Differential qw(compare_facts);
use Test::More;

compare_facts($ENV{SEED} // 2, 3);
done_testing();
