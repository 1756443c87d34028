"""Settings and files on disk, as both the server and the command line need them."""
