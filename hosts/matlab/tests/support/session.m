function output = session(lines)
%SESSION Types LINES at the prompt of a new Octave, and returns what it prints.
%   The line '^C' waits for the command before it to get under way, and then sends SIGINT.
host = fileparts(which('dpl_train'));
[input, stream, pid] = popen2(fullfile(OCTAVE_HOME, 'bin', 'octave-cli'), {'--norc', ...
    '--no-history', '--quiet', '--interactive', '--no-line-editing', '--path', host, ...
    '--path', fileparts(mfilename('fullpath'))});
output = '';
unwind_protect
    for i = 1:numel(lines)
        if strcmp(lines{i}, '^C')
            output = read_until(stream, output, sprintf('<%d>', i - 1));
            pause(1);
            kill(pid, SIG().INT);
        else
            fprintf(input, 'disp(''<%d>''); fflush(stdout); %s\n', i, lines{i});
            fflush(input);
        end
    end
    fputs(input, "disp('<end>'); fflush(stdout); exit(0)\n");
    fflush(input);
    output = read_until(stream, output, '<end>');
    [~, status] = waitpid(pid);
    pid = [];
    assert(WIFEXITED(status) && WEXITSTATUS(status) == 0, 'Octave crashed: %s', output);
unwind_protect_cleanup
    if ~isempty(pid)
        kill(pid, SIG().KILL);
        waitpid(pid);
    end
    fclose(input);
    fclose(stream);
end_unwind_protect
end

function output = read_until(stream, output, marker)
for attempt = 1:2400
    fclear(stream);
    output = [output, fread(stream, Inf, 'char=>char')'];
    if ~isempty(strfind(output, marker))
        return
    end
    pause(0.05);
end
error('Octave never printed %s: %s', marker, output);
end
