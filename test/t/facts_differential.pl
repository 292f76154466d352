# Random queries give the same answers on the facts as on a plain copy.
use strict;
use warnings;

use Differential qw(compare_facts);
use Test::More;

compare_facts(1, 1);
done_testing();
