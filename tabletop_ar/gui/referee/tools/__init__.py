"""What the mouse does on the referee's table during play."""
