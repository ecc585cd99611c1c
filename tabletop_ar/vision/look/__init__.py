"""Following models by their look, from how the table differs each time that it comes to rest."""
