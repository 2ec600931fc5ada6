"""The command line. A new command is a function in commands.py and an entry in parser.py."""
