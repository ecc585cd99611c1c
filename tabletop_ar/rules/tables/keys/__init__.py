"""What the parts read a rules file with: values, conditions, and the words and options so far."""
