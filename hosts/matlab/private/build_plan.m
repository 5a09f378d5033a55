function plan = build_plan(platform, compiler, library)
%BUILD_PLAN How to build the MEX file on a PLATFORM. It looks at nothing but its arguments.
%   PLATFORM is COMPUTER('arch') in MATLAB, and COMPUTER() in Octave. COMPILER is the ShortName of
%   the C compiler that MEX uses, or 'mkoctfile'. LIBRARY is a static library, or '' for cargo's.
%
%   PLAN.cargo builds PLAN.library, for the Rust target PLAN.target ('' is cargo's own).
%   PLAN.flags go to MEX or MKOCTFILE, after the sources.
in_octave = strcmp(compiler, 'mkoctfile');
% The library must suit the interpreter and its compiler, which Rust's default need not.
targets = {
    '^(glnxa64|x86_64-.*linux-gnu)$',    'x86_64-unknown-linux-gnu'
    '^aarch64-.*linux-gnu$',             'aarch64-unknown-linux-gnu'
    '^(maci64$|x86_64-apple-)',          'x86_64-apple-darwin'
    '^(maca64$|(aarch64|arm64)-apple-)', 'aarch64-apple-darwin'
    '^(win64|x86_64-w64-mingw32)$',      'x86_64-pc-windows-gnu'};
plan.target = char(targets(~cellfun('isempty', regexp(platform, targets(:, 1), 'once')), 2));

% What Rust's standard library needs, and the compiler's switches.
windows = {'kernel32', 'ntdll', 'userenv', 'ws2_32', 'dbghelp', 'bcrypt', 'advapi32'};
archive = 'libdpl.a';
ut = '-lut';  % MATLAB's library with the check for Ctrl-C.
switches = {'CFLAGS=$CFLAGS -std=c99'};  % Older releases ask for C90.
if strcmp(platform, 'win64') && ~strncmpi(compiler, 'mingw', 5)
    plan.target = 'x86_64-pc-windows-msvc';
    [archive, ut, switches] = deal('dpl.lib', 'libut.lib', {});
    libraries = strcat(windows, '.lib');
elseif ~isempty(strfind(plan.target, 'windows'))
    ut = '-llibut';
    libraries = strcat('-l', windows);
elseif ~isempty(strfind(plan.target, 'apple'))
    libraries = {'-liconv', '-lm'};
else
    % Keep the code mapped for Rust's thread destructors, and keep its symbols to itself.
    libraries = {'-lpthread', '-ldl', '-lrt', '-lutil', '-lm', ...
        '-Wl,-z,nodelete,--exclude-libs,ALL,--gc-sections'};
end

% The static library alone, which needs no linker for the target.
plan.cargo = 'cargo rustc --release -p dpl --lib --crate-type staticlib --target-dir target';
folder = 'target';
if ~isempty(plan.target)
    plan.cargo = [plan.cargo, ' --target ', plan.target];
    folder = ['target/', plan.target];
end
plan.library = library;
if isempty(library)
    plan.library = [folder, '/release/', archive];
end

if in_octave
    plan.flags = [{plan.library}, libraries];
else
    % Straight to the linker: on Windows, MEX itself looks only for .lib files.
    link = strjoin([{['"', plan.library, '"'], ut}, libraries], ' ');
    plan.flags = [switches, {['LINKLIBS=$LINKLIBS ', link]}];
end
end
