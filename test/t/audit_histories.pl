# Whatever coders do, and however their files arrive, the same verdicts stand and no answer is lost.
use strict;
use warnings;

use AuditForms qw(audit_node);
use Histories qw(check_history);
use Test::More;

my $node = audit_node();
check_history($node, 1, 3);
check_history($node, 2, 0);

done_testing();
