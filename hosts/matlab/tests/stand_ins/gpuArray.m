classdef gpuArray
    %GPUARRAY As much of MATLAB's as the host uses. It claims to be numeric, as MATLAB's does.
    properties
        value
    end
    methods
        function a = gpuArray(value)
            a.value = value;
        end
        function value = gather(a)
            value = a.value;
        end
        function yes = isnumeric(~)
            yes = true;
        end
    end
end
