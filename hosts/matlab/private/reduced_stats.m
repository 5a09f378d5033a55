function stats = reduced_stats(bytes, given)
%REDUCED_STATS MAKE_STATS after a name has gone, which must not live on as an unused category.
stats = make_stats(bytes, given);
if isa(stats.classes, 'categorical')
    stats.classes = removecats(stats.classes);
end
end
