function file = as_path(file)
%AS_PATH A file name as a row of char, with a leading ~/ read as SAVE and LOAD read it.
if isa(file, 'string')
    file = char(file);
end
if ~(ischar(file) && isrow(file))
    error('dpl:argument', 'the file name must be text, and not empty');
end
if isunix && strncmp(file, '~/', 2)
    file = [getenv('HOME'), file(2:end)];
end
end
