function [theta, costs] = one_variable(student, X, y, start, rate, steps)
  [theta, costs] = student.descend([ones(rows(X), 1), X(:, 1)], y, [start; 0], rate, steps);
end
