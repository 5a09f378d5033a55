function stats = dpl_stats_load(file)
%DPL_STATS_LOAD Read statistics that DPL_STATS_SAVE, C, C++ or Python wrote.
%   STATS = DPL_STATS_LOAD(FILE) checks the whole file. Labels come back as from DPL_LOAD.
%
%   See also DPL_STATS_SAVE, DPL_STATS_ADD, DPL_LOAD.
narginchk(1, 1);
stats = make_stats(libdpl('stats_load', as_path(file)), []);
end
