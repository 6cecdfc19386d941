function [Z, mu, sigma] = standardise(X)
  mu = mean(X);
  sigma = std(X);
  Z = (X - mu) ./ sigma;
end
