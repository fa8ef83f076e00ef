"""The `oldmaid` command: one file a command, arguments in and output out."""
