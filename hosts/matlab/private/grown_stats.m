function stats = grown_stats(result, given, more)
%GROWN_STATS MAKE_STATS after a change that added samples.
%   RESULT is the MEX file's cell of the new bytes, and a warning if the gallery became a stream.
[bytes, message] = result{:};
stats = make_stats(bytes, given, more);
if ~isempty(message)
    warning('dpl:gallery', '%s', message);
end
end
