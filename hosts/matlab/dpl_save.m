function dpl_save(model, file)
%DPL_SAVE Write a model to the file that C, C++ and Python load.
%   DPL_SAVE(MODEL, FILE) replaces FILE atomically: if it fails, an old file is left whole.
%   SAVE keeps a model too, but only for MATLAB and Octave.
%
%   See also DPL_LOAD, DPL_STATS_SAVE.
narginchk(2, 2);
libdpl('save', bytes_of(model, 'model'), as_path(file));
end
