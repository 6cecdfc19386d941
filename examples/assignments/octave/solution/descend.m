function [theta, costs] = descend(X, y, theta, rate, steps)
  costs = zeros(steps, 1);
  for i = 1:steps
    theta -= rate * X' * (X * theta - y) / numel(y);
    costs(i) = cost(X, y, theta);
  end
end
