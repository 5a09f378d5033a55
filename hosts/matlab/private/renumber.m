function [codes, legend] = renumber(known, y)
%RENUMBER Labels and a legend for statistics whose classes, once KNOWN, are to be those in Y.
[codes, legend, coded] = encode_labels(y);
% A legend that is still true stays: another program may have put more in it.
if ~coded && ~known.coded && ~isempty(known.labels) && isa(y, class(known.classes))
    legend = known.legend;
end
end
