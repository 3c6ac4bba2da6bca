"""The command line: arguments in, one call down, output out."""
