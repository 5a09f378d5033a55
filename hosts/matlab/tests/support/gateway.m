function result = gateway(varargin)
%GATEWAY Calls the private MEX function.
start = cd(fullfile(fileparts(which('dpl_train')), 'private'));
restore = onCleanup(@() cd(start));
result = libdpl(varargin{:});
end
