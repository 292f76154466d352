# An error in setup() names its cause, and does not bury it under the script that was running.
use strict;
use warnings;

use MetacanTest qw(start_node);
use Operations qw(sql try_as);
use Test::More;

my $node = start_node('setup_errors');

sub check_error
{
	my ($damage, $cause, $name) = @_;
	my $error = try_as($node, undef, "SET client_min_messages = warning; BEGIN; $damage; CALL metacan.setup()");

	like(substr($error, 0, 200), qr/^ERROR:.*\Q$cause\E/x, "$name is named");
	cmp_ok(length $error, '<', 1000, "$name takes a few lines to report");
	return;
}

check_error('CREATE TABLE metacan.work_votes ()', 'work_votes', 'a table in the way of a view');

# An error that has a position in its statement is reported with that statement's text.
sql($node, 'CALL metacan.setup()');
check_error('ALTER TABLE metacan_store.rejects RENAME TO refusals', 'rejects', 'a missing table');

done_testing();
