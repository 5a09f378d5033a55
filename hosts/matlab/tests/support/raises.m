function raises(id, text, f, varargin)
%RAISES Asserts that F(VARARGIN{:}) fails with this identifier, and a message that holds TEXT.
try
    f(varargin{:});
catch failure
    assert(strcmp(failure.identifier, id) && ~isempty(strfind(failure.message, text)), ...
        'expected %s with "%s", not %s: %s', id, text, failure.identifier, failure.message);
    return
end
error('expected the error %s', id);
end
