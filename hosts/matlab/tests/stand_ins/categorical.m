classdef categorical
    %CATEGORICAL As much of MATLAB's as the host uses. A text outside NAMES is undefined.
    properties
        texts, names, ordinal
    end
    methods
        function c = categorical(texts, names, varargin)
            [c.texts, c.names] = deal(texts, names(:));
            c.ordinal = nargin > 2 && varargin{2};
        end
        function c = subsref(c, index)
            c.texts = c.texts(index.subs{:});
        end
        function texts = cellstr(c)
            texts = c.texts;
        end
        function names = categories(c)
            names = c.names;
        end
        function yes = isordinal(c)
            yes = c.ordinal;
        end
        function yes = ismissing(c)
            yes = ~ismember(c.texts, c.names);
        end
        function yes = isempty(c)
            yes = isempty(c.texts);
        end
        function c = removecats(c)
            c.names = c.names(ismember(c.names, c.texts));
        end
        function c = renamecats(c, old, new)
            c.names(strcmp(c.names, old)) = new;
            c.texts(strcmp(c.texts, old)) = new;
        end
    end
end
