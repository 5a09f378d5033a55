function dpl_stats_save(stats, file)
%DPL_STATS_SAVE Write statistics to the file that C, C++ and Python load.
%   DPL_STATS_SAVE(STATS, FILE) replaces FILE atomically: if it fails, an old file is left whole.
%
%   See also DPL_STATS_LOAD, DPL_SAVE.
narginchk(2, 2);
libdpl('stats_save', bytes_of(stats, 'statistics'), as_path(file));
end
