classdef datetime
    %DATETIME Stands for any class that the host does not take.
end
