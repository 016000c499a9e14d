"""One module a command, named as the command is. Each defines `command`."""
