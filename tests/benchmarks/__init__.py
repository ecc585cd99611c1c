"""The scripts behind docs/measurements. They run with the libraries set as the command line sets them."""

from tabletop_ar.library_threads import stop_spinning

stop_spinning()
