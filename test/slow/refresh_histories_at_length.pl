# A longer history than test/t/refresh_histories.pl has, from another seed.
use strict;
use warnings;

use Refreshes qw(compare_refreshes);
use Test::More;

compare_refreshes(2, 150);
done_testing();
