classdef table
    %TABLE As much of MATLAB's as the host uses. TABLE(NAMES, VARIABLE, ...)
    properties
        names, variables
    end
    methods
        function t = table(names, varargin)
            [t.names, t.variables] = deal(names, varargin);
        end
        function value = subsref(t, index)
            if strcmp(index(1).subs, 'Properties')
                value = subsref(struct('VariableNames', {t.names}), index(2:end));
            else
                value = t.variables{strcmp(t.names, index(1).subs)};
            end
        end
        function yes = isscalar(~)
            yes = false;
        end
    end
end
