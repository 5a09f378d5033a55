function error(varargin)
%ERROR Octave's, but the host's errors are held to MATLAB's rule: no number may be a vector.
is_vector = @(value) (isnumeric(value) || islogical(value)) && numel(value) > 1;
if nargin > 0 && strncmp(varargin{1}, 'dpl:', 4) && any(cellfun(is_vector, varargin))
    builtin('error', 'MATLAB:error:nonScalarInput', 'a formatted argument is not a scalar');
end
builtin('error', varargin{:});
end
