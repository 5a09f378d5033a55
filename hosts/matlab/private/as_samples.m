function X = as_samples(X, name)
%AS_SAMPLES A matrix that libdpl can read in place: full, and double, single, uint8 or logical.
if ~(isnumeric(X) || islogical(X))
    error('dpl:data', '%s must be a numeric or logical matrix, not a %s', name, class(X));
elseif ~isreal(X)
    error('dpl:complex', '%s is complex; pass its real and imaginary parts as features', name);
elseif ~ismatrix(X)
    error('dpl:data', '%s has %d dimensions; reshape it to a matrix', name, ndims(X));
end
% This also expands Octave's diagonal and permutation matrices, and copies nothing that is full.
X = full(X);
if isinteger(X) && ~isa(X, 'uint8')
    X = double(X);
end
end
