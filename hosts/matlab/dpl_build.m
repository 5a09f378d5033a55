function dpl_build(library)
%DPL_BUILD Build the MEX file that the other functions call.
%   DPL_BUILD() compiles libdpl with cargo and links it into the MEX file, for the MATLAB or
%   Octave that is running, and the C compiler that MEX -SETUP chose. After that, ADDPATH of this
%   folder is all that a script needs.
%
%   DPL_BUILD(LIBRARY) links a static library that is already built, such as libdpl.a.
%
%   A session that has used the old MEX file keeps it until it ends.
%
%   See also DPL_TRAIN.
here = fileparts(mfilename('fullpath'));
if nargin == 0
    library = '';
else
    found = dir(char(library));
    if ~isscalar(found)
        error('dpl:build', 'there is no static library at %s', char(library));
    end
    library = fullfile(found.folder, found.name);
end
[platform, compiler, tools] = toolchain();
plan = build_plan(platform, compiler, library);

% Paths from the root of the checkout need no quoting, whatever it is called.
start = cd(fullfile(here, '..', '..'));
restore = onCleanup(@() cd(start));
if nargin == 0
    run_cargo(plan, tools);
end
host = fullfile('hosts', 'matlab');
sources = dir(fullfile(host, 'src', '*.c'));
inputs = [{'-Iinclude'}, fullfile(host, 'src', {sources.name}), plan.flags];
if strcmp(compiler, 'mkoctfile')
    [text, status] = mkoctfile('--mex', '-o', fullfile(host, 'private', 'libdpl.mex'), inputs{:});
    if status ~= 0
        error('dpl:build', 'mkoctfile failed\n%s', text);
    end
else
    mex('-outdir', fullfile(host, 'private'), '-output', 'libdpl', inputs{:});
end
rehash();
end

function [platform, compiler, tools] = toolchain()
% TOOLS is for the end of the PATH: Rust needs the dlltool of MATLAB's MinGW, which is not on it.
tools = '';
if exist('OCTAVE_VERSION', 'builtin')
    [platform, compiler] = deal(computer(), 'mkoctfile');
    return
end
selected = mex.getCompilerConfigurations('C', 'Selected');
if isempty(selected)
    error('dpl:build', 'MEX has no C compiler; install one, and run mex -setup C');
end
[platform, compiler] = deal(computer('arch'), selected(1).ShortName);
if strncmpi(compiler, 'mingw', 5)
    tools = [pathsep, fullfile(selected(1).Location, 'bin')];
end
end

function run_cargo(plan, tools)
old = getenv('PATH');
restore = onCleanup(@() setenv('PATH', old));
setenv('PATH', [old, tools]);
if system(plan.cargo) ~= 0
    advice = 'is Rust installed and on the PATH?';
    if ~isempty(plan.target)
        advice = [advice, ' It may need: rustup target add ', plan.target];
    end
    error('dpl:build', 'cargo could not build libdpl; %s', advice);
end
end
