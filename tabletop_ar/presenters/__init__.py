"""What the referee's window says, decided without Qt."""
