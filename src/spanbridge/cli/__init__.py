"""The `spanbridge` command: one thin module a command, with heavy imports inside the command."""
