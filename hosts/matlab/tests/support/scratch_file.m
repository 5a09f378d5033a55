function [file, cleanup] = scratch_file(name)
%SCRATCH_FILE A path in a new folder, which is removed when CLEANUP is.
folder = tempname();
mkdir(folder);
file = fullfile(folder, name);
cleanup = onCleanup(@() remove(folder));
end

function remove(folder)
confirm_recursive_rmdir(false, 'local');
rmdir(folder, 's');
end
