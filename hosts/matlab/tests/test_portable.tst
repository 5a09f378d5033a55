## MATLAB's rules and other platforms, as far as Octave on Linux can hold the host to them.

%!shared host, plan, has
%! host = fileparts(which('dpl_train'));
%! plan = @(platform, compiler) call_private('build_plan', platform, compiler, '');
%! has = @(text, part) ~isempty(strfind(text, part));

%!test # the Rust target follows the interpreter and its compiler
%! for row = {'glnxa64', 'gcc', 'x86_64-unknown-linux-gnu', 'libdpl.a', '-lut'
%!     'maci64', 'Clang', 'x86_64-apple-darwin', 'libdpl.a', '-lut -liconv'
%!     'maca64', 'Clang', 'aarch64-apple-darwin', 'libdpl.a', '-lut -liconv'
%!     'win64', 'mingw64', 'x86_64-pc-windows-gnu', 'libdpl.a', '-llibut -lkernel32 -lntdll'
%!     'win64', 'MSVC170', 'x86_64-pc-windows-msvc', 'dpl.lib', 'libut.lib kernel32.lib ntdll.lib'
%!     'win64', 'INTELC19MSVCPP150', 'x86_64-pc-windows-msvc', 'dpl.lib', 'libut.lib'
%!     'x86_64-pc-linux-gnu', 'mkoctfile', 'x86_64-unknown-linux-gnu', 'libdpl.a', '-lpthread'
%!     'aarch64-unknown-linux-gnu', 'mkoctfile', 'aarch64-unknown-linux-gnu', 'libdpl.a', '-lpthread'
%!     'x86_64-apple-darwin21.6.0', 'mkoctfile', 'x86_64-apple-darwin', 'libdpl.a', '-liconv'
%!     'aarch64-apple-darwin23.0.0', 'mkoctfile', 'aarch64-apple-darwin', 'libdpl.a', '-liconv'
%!     'x86_64-w64-mingw32', 'mkoctfile', 'x86_64-pc-windows-gnu', 'libdpl.a', '-lntdll'}'
%!   [platform, compiler, target, archive, libraries] = row{:};
%!   made = plan(platform, compiler);
%!   flags = strjoin(made.flags, ' ');
%!   assert({made.target, made.library}, {target, ['target/', target, '/release/', archive]});
%!   assert(endsWith(made.cargo, [' --target ', target]));
%!   assert(has(flags, made.library) && has(flags, libraries), flags);
%!   assert(has(flags, 'nodelete'), has(target, 'linux'));
%!   assert(has(flags, 'CFLAGS=$CFLAGS -std=c99'), ~has(target, 'msvc') && ~has(compiler, 'mkoct'));
%! end

%!test # an unknown platform gets cargo's own target, and a given library is linked as it is
%! made = plan('amd64-portbld-freebsd14.0', 'mkoctfile');
%! assert(~has(made.cargo, '--target ') && strcmp(made.flags{1}, 'target/release/libdpl.a'));
%! assert(has(call_private('build_plan', 'win64', 'MSVC160', 'C:\a b\d.lib').flags{1}, ' "C:\a b\d.lib" '));

%!test # the gateway as an older MATLAB builds it: from C90, and with a local code page
%! [copy, cleanup] = scratch_file('host');
%! mkdir(copy);
%! copyfile({fullfile(host, '*.m'), fullfile(host, 'private')}, copy);
%! root = fullfile(host, '..', '..');
%! library = getenv('DPL_STATIC_LIB');
%! if isempty(library)
%!   library = fullfile(root, 'build', 'lib', 'libdpl.a');
%! end
%! flags = call_private('build_plan', 'glnxa64', 'gcc', make_absolute_filename(library)).flags;
%! flags = regexprep(flags, {'^\w+=', '\$CFLAGS', '\$LINKLIBS', '-lut '}, {'', '-ansi -fexceptions', '', ''});
%! [status, text] = system(sprintf(['cc -shared -fPIC -Wall -Wextra -Werror %s %s -I"%s/include" ', ...
%!   '-include "%s/tests/stand_ins/old_matlab.h" "%s"/src/*.c -o "%s/private/libdpl.mex" %s 2>&1'], ...
%!   flags{1}, mkoctfile('-p', 'INCFLAGS'), root, host, host, copy, flags{2}));
%! assert(status == 0, text);
%! output = session({sprintf('addpath(''%s''); disp(which(''dpl_stats''))', copy), ...
%!   'y = {''Zoë''; ''日本''}; stats = dpl_stats_add(dpl_stats_add(dpl_stats(), eye(2), y), eye(2), y);', ...
%!   'printf(''[%s]'', stats.classes{:}, dpl_predict(dpl_stats_train(stats), [0 1]){1})', ...
%!   'try, dpl_load(''né 100%s.dpl''); catch e, disp([e.identifier, '' '', e.message]), end'});
%! assert(has(output, copy) && has(output, '[Zoë][日本][日本]'), output);
%! assert(~isempty(regexp(output, 'dpl:io .*né 100%s.dpl', 'once')), output);

%!test # only the language that both share, in ASCII, which every release reads alike
%! octave_only = ['[#"!]|\+\+|[-+*/]=|[)\]][({]|\<(end(if|for|while|function|switch|_try_catch)|', ...
%!   'unwind_protect|until|printf|puts|rows|columns|sumsq|nthargout|isargout|print_usage)\>(?! =)'];
%! for file = glob(fullfile(host, {'*.m', 'private/*.m'}))'
%!   text = fileread(file{1});
%!   assert(all(double(text) < 128), file{1});
%!   code = regexprep(text, '(?<![\w)\]}.''])''([^''\n]|'''')*''|%[^\n]*', '');
%!   found = regexp(code, octave_only, 'match', 'once');
%!   assert(isempty(found), '%s has %s', file{1}, found);
%! end
