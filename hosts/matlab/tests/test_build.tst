## dpl_build: its plan for each platform, where it finds the library, and how it runs cargo.

%!shared host, plan, has
%! host = fileparts(which('dpl_train'));
%! plan = @(platform, compiler) call_private('build_plan', platform, compiler, '');
%! has = @(text, part) ~isempty(strfind(text, part));

%!function put_file(file, text)
%!  [~, ~] = mkdir(fileparts(file));
%!  out = fopen(file, 'w');
%!  fputs(out, text);
%!  fclose(out);
%!endfunction

%!function copy = host_in(root, folder)
%!  ## The host and the header, laid out under ROOT as in a checkout or an archive.
%!  host = fileparts(which('dpl_train'));
%!  copy = fullfile(root, folder);
%!  assert(system(sprintf('sh "%s/package/copy_host.sh" "%s"', host, copy)), 0);
%!  put_file(fullfile(root, 'include', 'dpl.h'), fileread(fullfile(host, '../../include/dpl.h')));
%!endfunction

%!function output = build_in(copy, before)
%!  ## The folder is added by a relative name, which the build must not invalidate.
%!  output = session({sprintf('cd(''%s/..''); addpath(''matlab''); %s', copy, before), ...
%!    'setenv(''CFLAGS'', ''-O0'');', ...
%!    'old = getenv(''PATH''); try, dpl_build(); catch e, disp(e.message), end', ...
%!    'printf(''path=%d\n'', strcmp(old, getenv(''PATH'')))', ...
%!    'try, printf(''label=%d\n'', dpl_predict(dpl_train(eye(2), [5 7]), [0 1])), end'});
%!endfunction

%!test # the Rust target follows the interpreter and its compiler
%! for row = {'glnxa64', 'gcc', 'x86_64-unknown-linux-gnu', 'libdpl.a', '-lut'
%!     'maci64', 'Clang', 'x86_64-apple-darwin', 'libdpl.a', '-lut -liconv'
%!     'maca64', 'Clang', 'aarch64-apple-darwin', 'libdpl.a', '-lut -liconv'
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
%!   assert({made.target, made.library}, {target, ['../../target/', target, '/release/', archive]});
%!   assert(endsWith(made.cargo, [' --target ', target]) && isempty(made.dll));
%!   assert(has(flags, made.library) && has(flags, libraries), flags);
%!   assert(has(flags, 'nodelete'), has(target, 'linux'));
%!   assert(has(flags, 'CFLAGS=$CFLAGS -std=c99'), ~has(target, 'msvc') && ~has(compiler, 'mkoct'));
%! end

%!test # the system libraries are those of packaging/rules.mk, which an archive does not have
%! rules = fileread(fullfile(host, '../../packaging/rules.mk'));
%! for row = {'glnxa64', 'gcc', 'Linux'; 'maca64', 'Clang', 'Darwin'; 'win64', 'MSVC170', 'MSVC'
%!     'x86_64-w64-mingw32', 'mkoctfile', 'MinGW'}'
%!   needed = regexp(rules, [row{3}, '\.dpl = ([^\n]+)'], 'tokens', 'once'){1};
%!   linked = strsplit(strjoin(plan(row{1:2}).flags, ' '));
%!   assert(all(ismember(strsplit(needed), linked)), needed);
%! end

%!test # an unknown platform gets cargo's own target, and a given library is linked as it is
%! made = plan('amd64-portbld-freebsd14.0', 'mkoctfile');
%! assert(~has(made.cargo, '--target ') && strcmp(made.flags{1}, '../../target/release/libdpl.a'));
%! assert(has(call_private('build_plan', 'win64', 'MSVC160', 'C:\a b\d.lib').flags{1}, ' "C:\a b\d.lib" '));

%!test # MATLAB's MinGW is never asked to link Rust's objects
%! made = plan('win64', 'mingw64');
%! assert(has(made.cargo, '--crate-type cdylib') && ~has(made.cargo, '--target '));
%! assert(made.dll, '../../target/release/dpl.dll');
%! assert(has(made.flags{end}, ['"', made.dll, '" -llibut']));

%!test # each compiler gets the file of an archive that it can link, and Windows gets the DLL too
%! [root, cleanup] = scratch_file('archive');
%! find_in = @(platform, compiler) call_private('find_library', root, host, platform, compiler);
%! put_file(fullfile(root, 'include', 'dpl.h'), '');
%! raises('dpl:build', 'no lib/libdpl.a', find_in, 'glnxa64', 'gcc');
%! for file = {'bin/dpl.dll', 'lib/dpl.lib', 'lib/libdpl.dll.a', 'lib/libdpl.a'}
%!   put_file(fullfile(root, file{1}), '');
%! end
%! for row = {'win64', 'mingw64', 'bin/dpl.dll'; 'win64', 'MSVC170', 'lib/dpl.lib'
%!     'x86_64-w64-mingw32', 'mkoctfile', 'bin/dpl.dll'; 'maca64', 'Clang', 'lib/libdpl.a'}'
%!   library = find_in(row{1:2});
%!   assert(library, fullfile(root, row{3}));
%!   dll = call_private('build_plan', row{1:2}, library).dll;
%!   assert(strcmp(dll, fullfile(root, 'bin/dpl.dll')), ~strcmp(row{1}, 'maca64'));
%! end
%! raises('dpl:build', 'no static library', @dpl_build, fullfile(root, 'missing.a'));

%!test # cargo does not load MATLAB's copies of system libraries, but keeps the user's
%! before = getenv('LD_LIBRARY_PATH');
%! restore = onCleanup(@() setenv('LD_LIBRARY_PATH', before));
%! setenv('LD_LIBRARY_PATH', '/opt/R2024a/sys/os/glnxa64:/opt/R2024a-mine/lib:/opt/R2024a/bin/glnxa64');
%! changed = call_private('cargo_environment', '/opt/R2024a', '/mingw/bin');
%! assert(changed(2, :), {'LD_LIBRARY_PATH', '/opt/R2024a-mine/lib'});
%! assert(endsWith(changed{1, 2}, ':/mingw/bin'));
%! assert(call_private('cargo_environment', '', '')(:, 1), {'PATH'});

%!testif ; ~any(isfile({'/bin/cargo', '/usr/bin/cargo'}))
%! # In a checkout: cargo is found in rustup's folder, and told to keep to the lock file.
%! # The test hides any other cargo, which it cannot do if that lies beside the C compiler.
%! [root, cleanup] = scratch_file('my checkout');
%! copy = host_in(root, 'hosts/matlab');
%! put_file(fullfile(root, 'Cargo.toml'), '');
%! built = plan(computer(), 'mkoctfile').library;
%! cargo = fullfile(root, 'home', '.cargo', 'bin', 'cargo');
%! put_file(cargo, sprintf('#!/bin/sh\necho "cargo $*"; mkdir -p %s; ln -s "%s" %s\n', ...
%!   fileparts(built), static_library(), built));
%! system(sprintf('chmod +x "%s"', cargo));
%! folders = strsplit(getenv('PATH'), ':');
%! output = build_in(copy, sprintf(['unsetenv(''CARGO_HOME''); setenv(''HOME'', ''%s/home''); ', ...
%!   'setenv(''PATH'', ''%s'');'], root, strjoin(folders(~isfile(fullfile(folders, 'cargo'))), ':')));
%! assert(has(output, ' --locked ') && has(output, 'path=1') && has(output, 'label=7'), output);

%!test # in a release archive there is nothing for cargo to do
%! [root, cleanup] = scratch_file('libdpl 1.0 (é)');
%! copy = host_in(root, 'share/libdpl/matlab');
%! mkdir(fullfile(root, 'lib'));
%! symlink(static_library(), fullfile(root, 'lib', 'libdpl.a'));
%! output = build_in(copy, '');
%! assert(has(output, 'label=7'), output);
