"""The parts that decide who sees whom, and the code that applies and explains them."""
