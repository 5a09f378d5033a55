function stats = reduced_stats(bytes, given)
%REDUCED_STATS MAKE_STATS after a change that may have taken samples or a class's name away.
stats = make_stats(bytes, given);
if isa(stats.classes, 'categorical')  % The name must not live on as an unused category.
    stats.classes = removecats(stats.classes);
end
end
