% octave command_table.m MODEL TABLE: prints the label of each row of a CSV file that has a header.
% Its columns become numbers or text, as with READTABLE, and are given in reverse order.
history_save(false);
here = make_absolute_filename(fileparts(mfilename('fullpathext')));
warning('off', 'Octave:shadowed-function');
addpath(fileparts(here), fullfile(here, 'stand_ins'));
lines = strsplit(strtrim(fileread(argv(){2})), "\n");
cells = fliplr(vertcat(regexp(lines', ',', 'split'){:}));
variables = num2cell(cells(2:end, :), 1);
for j = find(cellfun(@(own) all(~isnan(str2double(own)) | strcmp(own, '')), variables))
    variables{j} = str2double(variables{j});
end
labels = dpl_predict(dpl_load(argv(){1}), table(matlab.lang.makeValidName(cells(1, :)), variables{:}));
printf('%s\n', labels{:});
