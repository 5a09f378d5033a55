classdef string
    %STRING As much of MATLAB's as the host uses. Its texts are a cell, in which NaN is missing.
    properties
        texts
    end
    methods
        function s = string(texts)
            if ischar(texts)
                texts = cellstr(texts);
            end
            s.texts = texts;
        end
        function s = subsref(s, index)
            s.texts = s.texts(index.subs{:});
        end
        function texts = cellstr(s)
            texts = s.texts;
        end
        function text = char(s)
            text = char(s.texts);
        end
        function yes = ismissing(s)
            yes = cellfun(@isnumeric, s.texts);
        end
        function yes = isscalar(s)
            yes = isscalar(s.texts);
        end
        function yes = isempty(s)
            yes = isempty(s.texts);
        end
    end
end
