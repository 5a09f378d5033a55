function [X, y, Xtest, ytest] = load_digits()
%LOAD_DIGITS Every other row of the handwritten digits for training, and the rest for testing.
persistent table
if isempty(table)
    root = fullfile(fileparts(mfilename('fullpath')), '..', '..', '..', '..');
    table = csvread(fullfile(root, 'data', 'digits.csv'));
end
X = table(1:2:end, 1:end - 1);
y = table(1:2:end, end);
Xtest = table(2:2:end, 1:end - 1);
ytest = table(2:2:end, end);
end
