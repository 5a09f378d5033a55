function yes = in_columns(options)
%IN_COLUMNS Whether the OPTIONS say that observations are columns.
yes = isfield(options, 'ObservationsIn') && any(strcmpi(options.ObservationsIn, 'columns'));
end
