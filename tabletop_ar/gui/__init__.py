"""The windows. They show and ask; the packages below decide."""
