function result = gateway(varargin)
%GATEWAY Calls the private MEX function.
result = call_private('libdpl', varargin{:});
end
