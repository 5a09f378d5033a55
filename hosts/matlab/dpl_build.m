function dpl_build(library)
%DPL_BUILD Build the MEX file that the other functions call.
%   DPL_BUILD() compiles libdpl with cargo and links it into the MEX file, for the MATLAB or
%   Octave that is running. After that, ADDPATH of this folder is all that a script needs.
%
%   DPL_BUILD(LIBRARY) links a static library that is already built, such as libdpl.a.
%
%   A session that has used the old MEX file keeps it until it ends.
%
%   See also DPL_TRAIN.
here = fileparts(mfilename('fullpath'));
in_octave = exist('OCTAVE_VERSION', 'builtin') > 0;
if nargin > 0
    found = dir(char(library));
    if ~isscalar(found)
        error('dpl:build', 'there is no static library at %s', char(library));
    end
    library = fullfile(found.folder, found.name);
end

% Paths from the root of the checkout need no quoting, whatever it is called.
start = cd(fullfile(here, '..', '..'));
restore = onCleanup(@() cd(start));
if nargin == 0
    library = build_library(in_octave);
end
host = fullfile('hosts', 'matlab');
sources = dir(fullfile(host, 'src', '*.c'));
inputs = [{'-Iinclude'}, fullfile(host, 'src', {sources.name}), {library}, system_libraries()];
output = fullfile(host, 'private', ['libdpl.', mexext]);

% Keep the code mapped for Rust's thread destructors, and keep its symbols to itself.
flags = {};
if isunix && ~ismac
    flags = {'-Wl,-z,nodelete,--exclude-libs,ALL,--gc-sections'};
end
if in_octave
    [text, status] = mkoctfile('--mex', '-o', output, inputs{:}, flags{:});
    if status ~= 0
        error('dpl:build', 'mkoctfile failed\n%s', text);
    end
else
    flags = strcat('LDFLAGS=$LDFLAGS', {' '}, flags);
    mex('-output', output, flags{:}, inputs{:}, '-lut');  % libut has the check for Ctrl-C.
end
rehash();
end

function library = build_library(in_octave)
if system('cargo build --release --lib --target-dir target') ~= 0
    error('dpl:build', 'cargo could not build libdpl; is Rust installed and on the PATH?');
end
name = 'libdpl.a';
if ispc && ~in_octave
    name = 'dpl.lib';
end
library = fullfile('target', 'release', name);
end

function libraries = system_libraries()
% What Rust's standard library needs.
if ispc
    libraries = {'-lntdll', '-luserenv', '-lws2_32', '-ldbghelp'};
else
    libraries = {'-lpthread', '-ldl', '-lm'};
end
end
