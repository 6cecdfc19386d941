% Loads a student's Octave file, and defines lsqcert_fit. A script may clear every variable and
% function, so the orders are read from the environment, and our functions are defined last.
addpath(pwd);
setenv("LSQCERT_ROOT", pwd);
cd(fullfile(pwd, fileparts(getenv("LSQCERT_FILE"))));
warning("off", "Octave:shadowed-function");
mkdir(fullfile(getenv("HOME"), "harmless"));
for lsqcert_name = {"exit", "quit", "pause", "input", "keyboard", "figure", "plot", "hold", "xlabel", "ylabel", "title", "legend", "close", "clc"}
  lsqcert_file = fopen(fullfile(getenv("HOME"), "harmless", [lsqcert_name{1} ".m"]), "w");
  fprintf(lsqcert_file, "function varargout = %s(varargin)\nvarargout = cell(1, nargout);\nend\n", lsqcert_name{1});
  fclose(lsqcert_file);
end
addpath(fullfile(getenv("HOME"), "harmless"));

lsqcert_text = regexprep(fileread(fullfile(getenv("LSQCERT_ROOT"), getenv("LSQCERT_FILE"))), ["^" char([239 187 191])], "");
lsqcert_first = regexp(lsqcert_text, '^(?:\s|[%#][^\n]*\n)*function\s+(?:[^\n(=]*=)?\s*(\w+)', "tokens", "once");
if ~isempty(lsqcert_first) && strcmp(lsqcert_first{1}, strtok(getenv("LSQCERT_WANTED")))
  % Octave finds a function file by its name, which a course site may have changed.
  lsqcert_file = fopen([lsqcert_first{1} ".m"], "w");
  fputs(lsqcert_file, lsqcert_text);
  fclose(lsqcert_file);
  rehash();
else
  setenv("LSQCERT_DEFINITIONS", strjoin(regexp(lsqcert_text, '^function\s.*?^end(function)?\>', "match", "lineanchors"), "\n"));
  try
    eval(["1;\n" lsqcert_text]);
  catch lsqcert_failure
    if startsWith(lsqcert_failure.message, "parse error")
      rethrow(lsqcert_failure);
    end
    eval(["1;\n" getenv("LSQCERT_DEFINITIONS")]);  % those that follow a demo that failed
  end
end
if ~isempty(getenv("LSQCERT_WANTED"))
  lsqcert_place = which(strtok(getenv("LSQCERT_WANTED")));
  if ~any(exist(strtok(getenv("LSQCERT_WANTED"))) == [2 103]) || startsWith(lsqcert_place, fullfile(OCTAVE_HOME(), "share"))
    error("it does not define %s", strtok(getenv("LSQCERT_WANTED")));
  end
  nargin(strtok(getenv("LSQCERT_WANTED")));  % a syntax error shows here
end
if ~isempty(getenv("LSQCERT_ADAPTER"))
  eval(["1;\n" fileread(fullfile(getenv("LSQCERT_ROOT"), getenv("LSQCERT_ADAPTER_FILE")))]);
end

function value = lsqcert_fit(varargin)
  persistent arrange name student results count;
  if isempty(arrange)
    arrange = eval(getenv("LSQCERT_ARGUMENTS"));
    name = strtok(getenv("LSQCERT_WANTED"));
    student = {};
    if ~isempty(getenv("LSQCERT_ADAPTER"))
      name = getenv("LSQCERT_ADAPTER");
      student = {struct()};
      for used = ostrsplit(getenv("LSQCERT_WANTED"), " ", true)
        student{1}.(used{1}) = str2func(used{1});
      end
    end
    results = ostrsplit(getenv("LSQCERT_RETURNS"), " ", true);
    count = max(nargout(name), 1);
    if isempty(results) && ~isempty(getenv("LSQCERT_REFERENCE"))
      results = merge(count == 1, {"result"}, arrayfun(@(i) {sprintf("result%d", i)}, 1:count));
    end
    count = min(count, max(numel(results), 1));
  end
  parts = cell(1, count);
  [parts{:}] = feval(name, student{:}, arrange(varargin){:});
  truths = cellfun(@islogical, parts);
  parts(truths) = cellfun(@(part) {double(part)}, parts(truths));
  if isstruct(parts{1}) || isempty(results)
    value = parts{1};
  else
    value = cell2struct(parts(:), results(1:count)(:));
  end
end
