function [in_legend, native] = label_types()
%LABEL_TYPES Each type that a legend can name, and the class that stands for it here.
integers = {'int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32', 'uint64'};
in_legend = [{'float64', 'float32', 'bool', 'char', 'string'}, integers];
native = [{'double', 'single', 'logical', 'char', 'cell'}, integers];
end
