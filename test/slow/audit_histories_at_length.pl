# test/t/audit_histories.pl, with more histories and more ways to import each.
use strict;
use warnings;

use AuditForms qw(audit_node);
use Histories qw(check_history);
use Test::More;

my $node = audit_node();
check_history($node, $_, $_ % 10 ? 2 : 4) for 11 .. 30;

done_testing();
