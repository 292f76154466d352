# Includes point one way, and never in a circle. A .c file and its .h count as one module.
use strict;
use warnings;

use File::Basename qw(dirname);
use File::Find qw(find);
use Test::More;

# Returns a hash from each module under src/ to the set of our modules that it includes.
sub read_includes
{
	my (@files, %includes);

	find(sub { push @files, $File::Find::name if /\.[ch]$/ }, 'src');
	for my $file (@files)
	{
		my ($module) = $file =~ m{^src/(.*)\.[ch]$};

		open my $source, '<', $file or BAIL_OUT("cannot read $file: $!");
		my @headers = map { /^\s*\#\s*include\s*"(.*)\.h"/x } <$source>;
		close $source;

		# The compiler looks beside the file first. What is in neither place is PostgreSQL's.
		for my $header (@headers)
		{
			my ($found) = grep { -e "src/$_.h" } dirname($module) . "/$header", $header;

			next if !defined $found;
			1 while $found =~ s{[^/]+/\.\./}{};
			$includes{$module}{$found} = 1 if $found ne $module;
		}
	}
	return \%includes;
}

# A header may declare what several files define, and so hide a circle among them. Returns a hash from
# each .c file's module to the set of those whose functions it calls. Programs may share a name.
sub read_calls
{
	my (%code, %homes, %calls);

	find(
		sub {
			my ($module) = $File::Find::name =~ m{^src/(.*)\.c$} or return;

			open my $source, '<', $_ or BAIL_OUT("cannot read $_: $!");
			$code{$module} = do { local $/ = undef; <$source> };
			close $source;
			$code{$module} =~ s{/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'}{}gsx;
			push @{ $homes{$_} }, $module for $code{$module} =~ /^(?!static)\w.*\n(\w+)\(/gmx;
		},
		'src');
	for my $module (keys %code)
	{
		my %own = map { $_ => 1 } $code{$module} =~ /^(\w+)\(/gmx;

		$calls{$module}{$_} = 1
		  for grep { may_include($module, $_) }
		  map { @{ $homes{$_} // [] } } grep { !$own{$_} } $code{$module} =~ /(\w+)\(/gx;
	}
	return \%calls;
}

# The layer of a module: core, pg, generator, client/common or the folder of a program.
sub layer
{
	my ($module) = @_;

	return $module =~ m{^(client/[^/]+|[^/]+)} ? $1 : $module;
}

sub may_include
{
	my @modules = @_;
	my ($from, $to) = map { layer($_) } @modules;

	return 1 if $from eq $to;
	return $from eq 'pg' || $from =~ m{^client/} if $to eq 'core';
	return $to eq 'client/common' && $from =~ m{^client/};
}

sub wrong_ways
{
	my ($includes) = @_;
	my @wrong;

	for my $from (sort keys %$includes)
	{
		push @wrong, map { "$from -> $_" } grep { !may_include($from, $_) } sort keys %{ $includes->{$from} };
	}
	return \@wrong;
}

# Returns the circles that a depth-first search from the last module of the path closes.
sub circles_from
{
	my ($includes, $seen, @path) = @_;
	my $module = $path[-1];
	my ($start) = grep { $path[$_] eq $module } 0 .. $#path - 1;

	return join ' -> ', @path[ $start .. $#path ] if defined $start;
	return if $seen->{$module}++;
	return map { circles_from($includes, $seen, @path, $_) } sort keys %{ $includes->{$module} // {} };
}

sub circles
{
	my ($includes) = @_;
	my %seen;

	return [ map { circles_from($includes, \%seen, $_) } sort keys %$includes ];
}

my $faulty = {
	'client/common/a' => { 'client/load/b' => 1, 'core/c' => 1 },
	'core/c' => { 'pg/d' => 1 },
	'pg/d' => { 'core/c' => 1 },
};
is_deeply(wrong_ways($faulty), [ 'client/common/a -> client/load/b', 'core/c -> pg/d' ],
	'an include that points the wrong way is found');
is_deeply(circles($faulty), ['core/c -> pg/d -> core/c'], 'a circle is found');

my $includes = read_includes();
ok($includes->{'client/load/main'}{'client/load/load'}, 'the sources were read');
is(join("\n", @{ wrong_ways($includes) }), '', 'pg and client use core, and programs use common');
is(join("\n", @{ circles($includes) }), '', 'no module includes itself by way of others');

my $calls = read_calls();
ok($calls->{'core/json/parse'}{'core/json/tree'}, 'the calls were read');
is(join("\n", @{ circles($calls) }), '', 'no file calls itself by way of others');

done_testing();
