function result = call_private(name, varargin)
%CALL_PRIVATE Calls one of the host's private functions.
start = cd(fullfile(fileparts(which('dpl_train')), 'private'));
restore = onCleanup(@() cd(start));
result = feval(name, varargin{:});
end
