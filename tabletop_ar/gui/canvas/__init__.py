"""The table on the screen: a picture or a map, with marks over it and tools for the mouse."""
