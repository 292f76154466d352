# After any history, a refresh leaves what a forced one would.
use strict;
use warnings;

use Refreshes qw(compare_refreshes);
use Test::More;

compare_refreshes(1, 11);
done_testing();
