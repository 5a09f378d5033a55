function model = dpl_load(file)
%DPL_LOAD Read a model that DPL_SAVE, C, C++ or Python wrote.
%   MODEL = DPL_LOAD(FILE) checks the whole file. Labels keep their type, except that string and
%   categorical labels come back as cellstr.
%
%   See also DPL_SAVE, DPL_PREDICT, DPL_STATS_LOAD.
narginchk(1, 1);
model = make_model(libdpl('load', as_path(file)), []);
end
