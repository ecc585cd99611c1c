"""The contract that a rule system meets, and the systems that ship."""
