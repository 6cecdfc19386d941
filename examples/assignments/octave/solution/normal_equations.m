function theta = normal_equations(X, y)
  theta = (X' * X) \ (X' * y);
end
