function y = join_labels(a, b)
%JOIN_LABELS The rows of A and then of B, in the type of A if that changes no label.
is_text = [ischar(a) || iscell(a), ischar(b) || iscell(b)];
if size(b, 1) == 0
    y = a;
elseif size(a, 1) == 0
    y = b;
elseif all(is_text)
    y = [cellstr(a); cellstr(b)];
    if ischar(a)
        y = char(y);
    end
elseif any(is_text)
    error('dpl:labels', 'labels must be all text or all numbers, not %s and %s', ...
        class(a), class(b));
else
    y = join_numbers(a, b);
end
end

function y = join_numbers(a, b)
for type = {class(a), class(b), 'double', 'int64'}
    first = cast(a, type{1});
    second = cast(b, type{1});
    if is_exact(first, a) && is_exact(second, b)
        y = [first; second];
        return
    end
end
error('dpl:labels', 'no one type holds both these %s and these %s labels', class(a), class(b));
end

function exact = is_exact(converted, x)
% A single and a double are compared as singles, so compare in the first type too.
exact = all(converted == x) && all(cast(converted, class(x)) == x);
end
